package render

import (
	"cmp"
	"io"
	"iter"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Watch writes a run for a person to follow: its model and folder, its text as
// it comes, a line for each call and reconnect, and a summary. It never moves
// the cursor. Without a terminal it is defused for a CI log, as by Defuse.
func Watch(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	if !o.terminal() {
		w = Defuse(w)
	}
	v := watcher{prose: newProse(w, o, true), changes: map[*dedup.Run]*dedup.Changes{}}
	if o.terminal() {
		v.wrap = new(wrapper)
	}
	for ev := range events {
		if v.watch(ev); v.err != nil {
			break
		}
	}
	v.endParagraph()
	return v.err
}

type watcher struct {
	*prose
	changes map[*dedup.Run]*dedup.Changes
}

// logWidth keeps a script that was run as one command from filling a CI log.
const logWidth = 300

func (v *watcher) width() int {
	if v.terminal() {
		return v.Width() - 1
	}
	return logWidth
}

func (v *watcher) watch(ev *dedup.Event) {
	if ev.Kind == dedup.RunEnded { // before another run's text is let through
		v.summary(ev.Run, v.changes[ev.Run])
		delete(v.changes, ev.Run)
	}
	v.take(ev)
	switch ev.Kind {
	case dedup.RunStarted:
		v.changes[ev.Run] = new(dedup.Changes)
		v.heading(ev)
	case dedup.CallEnded:
		v.changes[ev.Run].Add(ev.Run, ev.Call)
		v.call(ev)
	case dedup.Original:
		v.connection(ev)
	}
}

func (v *watcher) heading(ev *dedup.Event) {
	if ev.Wire.Kind != decode.Init {
		return
	}
	head := v.tag(ev) + v.paint(bold, clip(OneLine(cmp.Or(ev.Run.Model, "Agent")), v.width()/2))
	if ev.Run.Cwd != "" {
		head += v.paint(dim, " in "+clipStart(OneLine(ev.Run.Cwd), v.room(head+" in ")))
	}
	v.endList()
	v.line(head)
	v.endList()
}

func (v *watcher) call(ev *dedup.Event) {
	c := ev.Call
	mark, about, took := pad(string(c.Status), len("denied")), detail(c), ""
	if v.terminal() {
		if mark = marks[c.Status]; c.Status == dedup.CallDenied || c.Status == dedup.CallUnfinished {
			about = strings.TrimSuffix(string(c.Status)+": "+c.Error, ": ")
		}
	}
	if c.Duration.Known {
		took = "  " + v.paint(dim, elapsed(c.Duration))
	}
	head := "  " + v.tag(ev) + v.paint(styleOf(c.Status), mark) + " " + v.paint(cyan, pad(clip(OneLine(c.Tool), 20), 6)) + " "
	v.line(callLine(head, c, about, took, v.width(), v.Options))
}

var marks = map[dedup.CallStatus]string{
	dedup.CallOK: "✓", dedup.CallFailed: "✗", dedup.CallDenied: "!", dedup.CallUnfinished: "…", dedup.CallUnknown: "?",
}

func (v *watcher) connection(ev *dedup.Event) {
	var note string
	switch wire := ev.Wire; {
	case wire.Kind == decode.Reconnecting && wire.Attempt.Known:
		note = "reconnecting, attempt " + digits(wire.Attempt)
	case wire.Kind == decode.Reconnecting:
		note = "reconnecting"
	case wire.Kind == decode.Reconnected:
		note = "reconnected"
	}
	if note != "" && ev.Run != nil {
		v.line(clip("  "+v.tag(ev)+v.paint(yellow, note), v.width()))
	}
}

// tag names an event's run while several are open.
func (v *watcher) tag(ev *dedup.Event) string {
	if ev.OpenRuns < 2 {
		return ""
	}
	id, _, _ := strings.Cut(clip(OneLine(ev.Run.SessionID), 9), "…")
	return v.paint(dim, "["+id+"] ")
}
