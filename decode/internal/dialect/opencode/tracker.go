package opencode

import (
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// A cue is a hint that Parse leaves for the tracker.
const (
	cueStepEnded = iota + 1 // a step has ended, and the event's StopReason is the reason
	cueRejected             // a permission was rejected, after which OpenCode gives up
)

// A tracker finds where runs begin and end, since the stream marks only steps.
type tracker struct {
	open   map[string]*run // by session
	ending wire.Ending
}

type run struct {
	hasSubagents          bool
	hasCalls, wasRejected bool // in the current step
}

// NewTracker returns a tracker of runs.
func (Dialect) NewTracker() dialect.Tracker { return &tracker{open: map[string]*run{}} }

func (t *tracker) Track(ev *wire.Event) {
	switch {
	case ev.Kind == wire.EndOfInput:
		clear(t.open)
	case ev.Kind == wire.Aborted, ev.Kind == wire.RecordEnded:
		delete(t.open, string(ev.SessionID))
	case ev.Agent != nil && !ev.Kind.IsOwn():
		t.trackLine(ev)
	}
}

func (t *tracker) trackLine(ev *wire.Event) {
	r := t.open[string(ev.SessionID)]
	if r == nil {
		r = new(run)
		t.open[string(ev.SessionID)] = r
	} else if ev.Kind == wire.Init {
		ev.Kind, r.hasCalls = wire.Resumed, false
	}
	switch {
	case ev.Kind == wire.CallEnded:
		r.hasCalls, r.wasRejected = true, r.wasRejected || ev.Cue == cueRejected
		r.hasSubagents = r.hasSubagents || string(ev.Call.Tool) == wire.TaskTool && ev.Call.Status != wire.Denied
	case ev.Cue == cueStepEnded:
		t.endStep(r, ev)
	}
	if ev.Kind == wire.Result || ev.Kind == wire.TurnEnded {
		ev.Ending.SpentIsAll, ev.Ending.Incomplete = true, r.hasSubagents
	}
	if ev.Kind == wire.Result {
		delete(t.open, string(ev.SessionID))
	}
}

// endStep handles the end of a step. If the run is over, it changes the event to a Result. If the run
// is over only if no other step follows, it changes the event to a TurnEnded. If another step must
// follow, it leaves the event's kind unchanged.
func (t *tracker) endStep(r *run, ev *wire.Event) {
	reason := string(ev.StopReason)
	t.ending = wire.Ending{}
	switch {
	case r.wasRejected:
		ev.Kind, t.ending.Failed, ev.Text = wire.Result, true, []byte("a permission was rejected, so it stopped with no answer")
	case reason == "tool-calls", reason == "" && r.hasCalls:
		return
	case reason == "stop" && r.hasCalls: // some providers give the reason "stop" even when the model has called tools
		ev.Kind = wire.TurnEnded
	case reason == "stop", reason == "": // old versions give no reason
		ev.Kind = wire.Result
	default:
		ev.Kind, t.ending.Failed, ev.Text = wire.TurnEnded, true, []byte("it stopped without a complete answer; the reason was "+reason)
	}
	ev.Ending = &t.ending
}
