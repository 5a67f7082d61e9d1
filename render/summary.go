package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// maxProblems is how many problems a summary lists.
const maxProblems = 5

// summary writes the verdict and the figures of a run that has ended.
func (v *watcher) summary(r *dedup.Run, trouble string) {
	const labelWidth = len("session")
	room := v.width() - labelWidth - 4
	label := func(name string) string { return "  " + v.paint(display.Dim, display.Pad(name, labelWidth)) + "  " }
	row := func(name, text string) { v.line(display.Clip(label(name)+text, v.width())) }

	tag, verdict := "", r.Verdict()
	if label := v.runs[r].label; label != "" {
		tag = v.paint(display.Dim, label)
	}
	for _, c := range verdict.Checks {
		v.showCheck(c, "  "+tag, !r.Input.IsRecording) // for a live run, stderr has shown the output
	}
	v.endList()
	v.line(display.Clip(tag+v.verdict(r, trouble), v.width()))
	for _, problem := range verdict.Problems[:min(len(verdict.Problems), maxProblems)] {
		row("problem", v.paint(display.Red, display.OneLine(problem)))
	}
	if more := len(verdict.Problems) - maxProblems; more > 0 {
		row("problem", "and "+display.Thousands(more)+" more")
	}
	if r.Calls > 0 {
		row("calls", v.calls(r))
	}
	if r.Calls > 0 || len(r.Changes) > 0 {
		row("files", files(r, room))
	}
	if len(r.Background) > 0 {
		row("running", v.paint(display.Yellow, display.OneLine(strings.Join(r.Background, "; "))))
	}
	used := v.Prices.Price(r)
	atLeast := display.Doubts(false, used.IsPartial(), "at least ")
	row("tokens", atLeast+tokens(used.Tokens, room-len(atLeast)))
	if used.Cost != nil {
		row("cost", atLeast+display.Doubts(used.Basis == usage.FromList, false, "")+display.Dollars(used.Cost.Exact()))
	}
	v.line(label("session") + cmp.Or(display.OneLine(r.SessionID), display.Unknown)) // never clipped, so that it can be copied
	v.endList()
}

// showCheck writes a check's line, as if the check were a call.
func (v *watcher) showCheck(c wire.Check, lead string, withOutput bool) {
	call := &dedup.Call{Tool: "check", Target: c.Command, Status: dedup.CallOK}
	if c.Failure != "" {
		call.Status = dedup.CallFailed
	}
	v.callRow(lead, call, call.Status, c.Failure, display.Elapsed(c.Duration, true))
	switch {
	case !withOutput:
	case v.Verbose:
		v.showOutput(c.Output, "    ", 0)
	default:
		v.showOutput(c.Output, "    ", failureLines)
	}
}

func (v *watcher) verdict(r *dedup.Run, trouble string) string {
	verdict, look := "Success", display.Green
	but := ""
	switch {
	case r.Status == dedup.RunError:
		verdict, look = "Failed", display.Red
	case r.Status == dedup.RunUnfinished:
		verdict, look = "Unfinished", display.Red
	case trouble != "":
		verdict, look, but = "Finished", display.Red, ", but "+display.OneLine(trouble)
	}
	verdict = v.paint(display.Bold+";"+look, verdict)
	if took := r.Elapsed(); took.Known {
		verdict += " after " + display.Elapsed(took.Get())
	}
	return verdict + but
}

func (v *watcher) calls(r *dedup.Run) string {
	text := display.Thousands(r.Calls)
	if r.FailedCalls > 0 {
		text += ", " + v.paint(display.Red, display.Thousands(r.FailedCalls)+" failed")
	}
	if r.DeniedCalls > 0 {
		text += ", " + v.paint(display.Yellow, display.Thousands(r.DeniedCalls)+" denied")
	}
	return text
}

// files counts the changed files, and names as many as there is room for.
func files(r *dedup.Run, room int) string {
	var names []string
	for _, file := range r.Changes {
		names = append(names, display.OneLine(file.Path))
	}
	text, separator := display.Thousands(len(names))+" changed", ": "
	switch {
	case r.ListsEditsOnly():
		text += " (edits only)"
	case r.SawDisk():
		text += " during the run"
	}
	for i, name := range names {
		longer := text + separator + name
		width := ansi.StringWidth(longer)
		if width > room || i < len(names)-1 && width > room-len(", …") {
			return strings.TrimSuffix(text+separator+"…", ": …")
		}
		text, separator = longer, ", "
	}
	return text
}

func tokens(t *usage.Tokens, room int) string {
	if t == nil {
		return display.Unknown
	}
	total := display.Thousands(t.Total())
	parts := fmt.Sprintf(" (%s in, %s out, %s cached)", display.Thousands(t.Input), display.Thousands(t.Output), display.Thousands(t.Cached()))
	if len(total+parts) > room {
		return total
	}
	return total + parts
}
