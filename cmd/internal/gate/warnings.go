package gate

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/runpath"
)

// This file warns about what the gates cannot see, so that no gate passes silently for lack of
// information.

// warned records which warnings have been given. Each is given only once.
type warned struct{ refusals, unrecorded, unlisted, absolutePath, openEdit, late bool }

// lateFields are the fields of a call that are null until the call ends.
var lateFields = []string{"status", "error", "exit_code", "change", "lines_added", "lines_removed", "result", "output", "diff"}

func (g *Gates) warnOfLateField() error {
	for _, c := range g.StopIf {
		read, _ := c.Query.Fields()
		for _, field := range lateFields {
			if _, reads := read[field]; reads {
				g.Judge.Stderr.Say("--stop-if sees a call as it begins, when ." + field + " is still null; test .tool, .path, .command or .args, or use --fail-if")
				return nil
			}
		}
	}
	return nil
}

func (g *Gates) warnOfUnlisted(run *dedup.Run) {
	if run.UnlistedCalls > 0 && !g.warned.unlisted && (g.checksCalls() || g.FailOnFailed || g.Only != nil && !run.SawDisk()) {
		g.warned.unlisted = true
		g.Judge.Stderr.Say(g.Judge.OfRun(run, "has a subagent whose calls are not in the stream, so the gates cannot judge those calls"))
	}
}

func (g *Gates) warnOfRefusals(run *dedup.Run) {
	if run.Agent.HidesRefusals && !g.warned.refusals && (g.FailOnDenied || g.mentions("denied", "status")) {
		g.warned.refusals = true
		g.Judge.Stderr.Say("many of " + run.Agent.Title + "'s refusals leave no event, so a gate may miss a denied call")
	}
}

func (g *Gates) warnOfUnrecorded(run *dedup.Run) {
	if run.Unrecorded() != "" && !g.warned.unrecorded && g.mentions("path", "change", "lines_", "diff") && g.Only == nil {
		g.warned.unrecorded = true
		g.Judge.Stderr.Say(g.Judge.Unrecorded(run))
	}
}

func (g *Gates) warnOfCall(ev *dedup.Event) {
	c := ev.Call
	if ev.Run.Agent.ShowsCallsLate && !g.warned.late && g.StopIf != nil {
		g.warned.late = true
		g.Judge.Stderr.Say(ev.Run.Agent.Title + " shows a call only after it has ended, so --stop-if comes too late to prevent it")
	}
	if ev.Run.Cwd == "" && !g.warned.absolutePath && runpath.IsAbsolute(c.Path) && g.mentions("path", "target") {
		g.warned.absolutePath = true
		g.Judge.Stderr.Say(g.Judge.OfRun(ev.Run, "does not name its folder, so conditions see absolute paths, such as "+g.Judge.Stderr.Quote(c.Path)))
	}
	if c.IsUnfinishedEdit() && !g.warned.openEdit && g.mentions("change", "diff") {
		g.warned.openEdit = true
		g.Judge.Stderr.Say(g.Judge.OfRun(ev.Run, "has an unfinished edit of "+g.Judge.Stderr.Quote(c.Path)+", so conditions cannot see whether it changed the file"))
	}
}

// mentions reports whether the text of any condition has one of the words.
func (g *Gates) mentions(words ...string) bool {
	hasWord := func(c Condition) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.Text, word) })
	}
	return slices.ContainsFunc(g.FailIf, hasWord) || slices.ContainsFunc(g.StopIf, hasWord)
}
