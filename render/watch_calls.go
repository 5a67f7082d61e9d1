package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/patch"
)

// A subagent is a call that started a subagent. The subagent's own calls are indented under it.
type subagent struct {
	call  dedup.Call // only the fields that callHeading keeps
	depth int
}

// running stands in for the status of a call that has not ended.
const running wire.Status = "running"

// statusIcons start a call's line on a terminal. Elsewhere the line starts with the status as a
// word.
var statusIcons = map[wire.Status]string{
	dedup.CallOK: "✓", dedup.CallFailed: "✗", dedup.CallDenied: "!",
	dedup.CallBackground: "»", dedup.CallUnfinished: "…", dedup.CallUnknown: "?", running: "▸",
}

// isTodoList reports whether a call is a to-do list, which may stay open for a whole run.
func isTodoList(c *dedup.Call) bool { return c.Tool == wire.TodoTool }

// callHeading copies the fields that are needed to show a running call. The copy is safe to keep.
func callHeading(c *dedup.Call) dedup.Call {
	return dedup.Call{Tool: c.Tool, Target: c.Target, Path: c.Path, ParentID: c.ParentID}
}

func (v *watcher) callStarted(ev *dedup.Event) {
	c, run := ev.Call, v.runs[ev.Run]
	if c.Tool == wire.TaskTool && c.ID != "" {
		if run.subagents == nil {
			run.subagents = map[string]*subagent{}
		}
		run.subagents[c.ID] = &subagent{callHeading(c), run.depthOf(c)}
	}
	if v.SlowCall == 0 || ev.Input.IsRegularFile || isTodoList(c) {
		return
	}
	id, late, name := callID{ev.Run, c.Number}, dedup.Event{Run: ev.Run}, callHeading(c)
	late.Call = &name
	v.timers[id] = time.AfterFunc(v.SlowCall, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		if v.timers[id] == nil {
			return
		}
		v.showCall(&late, running, "", "for "+v.SlowCall.String())
		if v.Flush != nil {
			v.Flush()
		}
	})
}

func (v *watcher) callUpdated(ev *dedup.Event) {
	switch c := ev.Call; {
	case c.Status == dedup.CallBackground:
		v.showCall(ev, running, "in the background", "")
	case isTodoList(c):
		v.showTodos(ev)
	}
}

func (v *watcher) callEnded(ev *dedup.Event) {
	c, id := ev.Call, callID{ev.Run, ev.Call.Number}
	if timer := v.timers[id]; timer != nil {
		timer.Stop()
		delete(v.timers, id)
	}
	if isTodoList(c) && c.Status == dedup.CallOK && v.showTodos(ev) {
		return
	}
	about := detail(c)
	if v.terminal() && (c.Status == dedup.CallDenied || c.Status == dedup.CallUnfinished) {
		about = strings.TrimSuffix(string(c.Status)+": "+c.Error, ": ")
	}
	indent := v.showCall(ev, c.Status, about, display.Elapsed(c.Duration.Get())) + "  "
	switch {
	case v.Verbose && c.Change != "":
		v.showDiff(c, indent)
	case v.Verbose && !wire.OnlyLooks(c.Tool):
		v.showOutput(c.Contents().Output.Value, indent, 0)
	case c.Status == dedup.CallFailed && c.Command != "":
		v.showOutput(c.Contents().Output.Value, indent, failureLines)
	}
}

// showTodos shows the progress of a to-do list, unless the same progress was shown last. It reports
// whether the call has a list.
func (v *watcher) showTodos(ev *dedup.Event) bool {
	todos, run := ev.Call.Contents().Todos, v.runs[ev.Run]
	total := len(todos)
	done := total - len(slices.DeleteFunc(todos, func(t wire.Todo) bool { return t.Done }))
	progress := fmt.Sprintf("%d/%d done", done, total)
	if total > 0 && run.todos != ev.Call.Target+progress {
		run.todos = ev.Call.Target + progress
		shown := *ev
		shown.Call = &dedup.Call{Tool: "to-do", Target: ev.Call.Target, ParentID: ev.Call.ParentID, Status: dedup.CallOK}
		v.showCall(&shown, dedup.CallOK, progress, "")
	}
	return total > 0
}

func (r *watchedRun) depthOf(c *dedup.Call) int {
	const maxDepth = 4
	switch parent := r.subagents[c.ParentID]; {
	case parent != nil:
		return min(parent.depth+1, maxDepth)
	case c.ParentID != "":
		return 1
	}
	return 0
}

// showCall writes a call's line and returns its indentation. If a subagent made the call, the
// subagent's line is written first, unless the output is already under that line.
func (v *watcher) showCall(ev *dedup.Event, status wire.Status, about, took string) string {
	c, run, tag := ev.Call, v.runs[ev.Run], v.tag(ev.Run)
	v.interrupt(ev.Run)
	parent := run.subagents[c.ParentID]
	if parent != nil && parent != v.lastParent {
		v.callRow(strings.Repeat("  ", parent.depth+1)+tag, &parent.call, running, "", "")
	}
	v.lastParent = parent
	if c.Status == dedup.CallBackground && status == running {
		v.lastParent = run.subagents[c.ID]
	}
	indent := strings.Repeat("  ", run.depthOf(c)+1)
	v.callRow(indent+tag, c, status, about, took)
	return indent
}

func (v *watcher) callRow(lead string, c *dedup.Call, status wire.Status, about, took string) {
	word := statusIcons[status]
	if !v.terminal() {
		word = display.Pad(string(status), len("denied"))
	}
	if took != "" {
		took = "  " + v.paint(display.Dim, took)
	}
	tool := display.Pad(display.Clip(display.OneLine(c.Tool), 20), 6)
	head := lead + v.paint(statusColor(c.Status), word) + " " + v.paint(display.Cyan, tool) + " "
	v.line(callLine(head, c, about, took, v.width(), &v.Options))
}

// failureLines is how many lines of a failed command's output are shown.
const failureLines = 10

// showOutput shows the last lines of a command's output. If last is 0, it shows every line.
func (v *watcher) showOutput(output, indent string, last int) {
	output = strings.TrimRight(output, " \t\r\n")
	if last > 0 {
		end := display.LastLines(output, last)
		if earlier := output[:len(output)-len(end)]; len(earlier) > len("\n") {
			v.quote(indent, display.Dim, "… "+display.Count(strings.Count(earlier, "\n"), "earlier line"))
			output = end
		}
	}
	for line := range strings.Lines(output) {
		v.quote(indent, display.Plain, printableLine(display.WithoutColors(line)))
	}
}

func (v *watcher) showDiff(c *dedup.Call, indent string) {
	for line := range strings.Lines(c.FileChange().Diff().Text()) {
		v.quote(indent, patch.LookOf(line), printableLine(line))
	}
}

// quote shows a line of a diff or of a command's output. A long line is clipped, unless Verbose is
// set.
func (v *watcher) quote(indent string, look display.Look, text string) {
	lead := indent + v.paint(display.Dim, "│") + " "
	room := max(v.width()-len(indent)-2, 2)
	switch {
	case !v.Verbose:
		text = display.Clip(text, room)
	case v.terminal():
		text = ansi.Hardwrap(text, room, true)
	}
	for line := range strings.SplitSeq(text, "\n") {
		v.line(strings.TrimRight(lead+v.paint(look, line), " "))
	}
}
