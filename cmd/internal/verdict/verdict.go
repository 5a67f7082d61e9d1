// Package verdict words what goes wrong, and turns it into the exit status. It is
// a stage over the same events as any view, so its verdict is the same under all.
package verdict

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/style"
)

// How much of each kind of message is written. The rest is counted.
const (
	maxVerdicts = 10  // bad runs, empty inputs, usage warnings and tripped gates, each
	maxFaults   = 100 // an input's damaged lines and error events, and query errors
	maxProse    = 64 << 10
)

// Options say what a Verdict is about.
type Options struct {
	Stderr *Stderr

	// Child is "agent" or "command" if the input is a child's output. Agent is then
	// its dialect, if it has one, and ChildStderr what it writes to.
	Child       string
	Agent       *dialect.Dialect
	ChildStderr *ChildStderr

	Lenient  bool // bad runs and damaged lines do not bear on the status
	Verbatim bool // there are no runs to judge
	Gated    bool // a gate has to see every line

	MentionDenied bool // the view would not show that calls were denied
	ShowsDeltas   bool // it prints a message before that is known whole
}

// A Verdict gathers the findings of one use of the command.
type Verdict struct {
	Options
	findings

	input       inputTally
	abandoned   bool // reading stopped for want of an output, which is no fault of a run
	skippedLine bool

	runs, deniedCalls                                int
	badRuns, emptyInputs, usageWarnings, queryErrors quota
	revisions                                        quota
}

// Inputs passes events on, and judges what is about the input rather than a run.
// A message follows the output of the event that it is about.
func (v *Verdict) Inputs(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		for ev := range events {
			goOn := yield(ev)
			if ev.Kind != dedup.Original && (ev.Kind != dedup.Text || ev.Revised) {
				v.event(ev)
			}
			if !goOn {
				return
			}
		}
	}
}

// Run judges a run that has ended, and that counts towards the exit status.
func (v *Verdict) Run(run *dedup.Run) {
	v.runs++
	v.deniedCalls += run.DeniedCalls
	if run.Status == dedup.RunSuccess || v.abandoned {
		return
	}
	v.failed = true
	if v.Lenient || !v.badRuns.allows(maxVerdicts) {
		return
	}
	verdict := "is unfinished: it ended without a result"
	switch {
	case run.Status == dedup.RunError:
		verdict = "failed: " + cmp.Or(v.Stderr.Quote(run.Error), "its result gives no reason")
	case run.Error != "" && run.ErrorFromLog: // otherwise that is said apart
		verdict += ": " + v.Stderr.Quote(run.Error)
	}
	if len(run.Background) > 0 {
		verdict += "; it left in the background: " + v.Stderr.Quote(strings.Join(run.Background, "; "))
	}
	v.SayOfRun(run, verdict)
}

// Usage warns of what is missing from a run's figures.
func (v *Verdict) Usage(run *dedup.Run) {
	switch {
	case run.Usage.Malformed && v.usageWarnings.allows(maxVerdicts):
		v.SayOfRun(run, "has a malformed usage block, so its tokens are unknown")
	case run.Usage.Incomplete && !run.Usage.Malformed && run.Status != dedup.RunUnfinished && v.usageWarnings.allows(maxVerdicts):
		v.SayOfRun(run, "had subagents, whose tokens "+run.Agent.Title+" leaves out")
	}
}

// SayOfRun writes a message that starts with a run's place and name.
func (v *Verdict) SayOfRun(run *dedup.Run, predicate string) {
	name := "the run "
	if run.SessionID != "" {
		name += "of session " + v.Stderr.Quote(run.SessionID) + " "
	}
	v.SayAt(run.Input.Name, run.Line, name+predicate)
}

// SayAt writes a message about a line of an input.
func (v *Verdict) SayAt(input string, line int, message string) {
	v.Stderr.Say(fmt.Sprintf("%s:%d: %s", v.name(input), line, message))
}

// name returns what messages call an input.
func (v *Verdict) name(input string) string {
	if v.Child == "" && input == "-" {
		return "stdin"
	}
	return cmp.Or(v.Child, input)
}

// Unusable reports something that could not be read or written.
func (v *Verdict) Unusable(err error) {
	v.unusable = true
	v.Stderr.Say(err.Error())
}

// Incomplete reports that the output lacks something.
func (v *Verdict) Incomplete(message string) {
	v.damaged = true
	v.Stderr.Say(message)
}

// NoneChosen reports that no run met the conditions.
func (v *Verdict) NoneChosen() {
	v.failed = true
	v.Stderr.Say("no run meets the conditions")
}

// Copies reports the runs that were left out for having been seen before.
func (v *Verdict) Copies(runs int) {
	v.Stderr.sayCount("skipped ", runs, "run", " seen before, in whole or in part, to count each once")
}

// Trip records that a gate has failed, whose message has been given.
func (v *Verdict) Trip() { v.tripped = true }

// Conclude sums up, and returns the exit status.
func (v *Verdict) Conclude() int {
	s := v.Stderr
	if v.badRuns > maxVerdicts {
		s.Say(fmt.Sprintf("%d of %d runs failed or are unfinished; cstream runs lists them all", v.badRuns, v.runs))
	}
	s.sayCount("found no run in ", v.emptyInputs.over(maxVerdicts), "more input", "")
	s.sayCount("tokens are missing from ", v.usageWarnings.over(maxVerdicts), "more run", "")
	s.sayCount("the query failed on ", v.queryErrors.over(maxFaults), "more value", "")
	if v.MentionDenied && v.deniedCalls > 0 {
		s.Say("the agent was denied " + style.Count(v.deniedCalls, "tool call") + "; cstream tools shows which")
	}
	if v.Gated && v.skippedLine {
		v.tripped = true
		s.Say("the gates cannot vouch for lines that were skipped")
	}
	s.checkOutput()
	return v.status()
}
