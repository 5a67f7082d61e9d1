package pi

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// A cue is a hint that Parse leaves for the tracker.
const (
	cueOutcome = iota + 1 // the event's StopReason says why the message is not a final answer, or is empty if it is
	cueOldEnd             // an agent_end from an old version, which prints no agent_settled
)

// A tracker supplies two things that pi's lines lack: the id of their session, and the outcome of a
// run, which is the outcome of its last message.
type tracker struct {
	*session                     // the session that the current lines belong to
	recorded map[string]*session // the sessions that a record/resume line can switch back to, by id
}

type session struct {
	id, cwd     []byte
	failure     []byte // why the last message is not a final answer; empty if it is
	isOpen      bool
	hasThoughts bool // the open message's thinking has come in deltas
}

const noAnswer = "it ended before the model had answered"

// NewTracker returns a tracker of sessions.
func (Dialect) NewTracker() dialect.Tracker {
	return &tracker{session: new(session), recorded: map[string]*session{}}
}

func (t *tracker) Track(ev *wire.Event) {
	switch id := ev.SessionID; {
	case ev.Kind == wire.EndOfInput:
		t.session = new(session)
		clear(t.recorded)
	case ev.Kind == wire.RecordStarted && string(id) == string(t.id):
		t.recorded[string(id)] = t.session
	case ev.Kind == wire.RecordResumed && t.recorded[string(id)] != nil:
		t.session = t.recorded[string(id)]
	case ev.Kind == wire.RecordEnded:
		delete(t.recorded, string(id))
	case ev.Agent != nil && !ev.Kind.IsOwn():
		t.trackLine(ev)
		ev.SessionID = t.id
	}
}

func (t *tracker) trackLine(ev *wire.Event) {
	switch ev.Kind {
	case wire.Init:
		t.session = &session{id: bytes.Clone(ev.SessionID), cwd: bytes.Clone(ev.Cwd), failure: []byte(noAnswer), isOpen: true}
	case wire.Resumed:
		if !t.isOpen { // the process has gone on to another prompt
			ev.Kind, ev.Cwd, t.failure, t.isOpen = wire.Init, t.cwd, []byte(noAnswer), true
		}
	case wire.Thinking:
		t.hasThoughts = true
	case wire.Thought:
		if t.hasThoughts {
			ev.Kind = wire.Other
		}
	case wire.Other:
		if ev.Cue == cueOutcome {
			t.failure, t.hasThoughts = append(t.failure[:0], ev.StopReason...), false
		}
	case wire.Result, wire.TurnEnded:
		t.end(ev)
	}
}

func (t *tracker) end(ev *wire.Event) {
	e := ev.Ending
	switch {
	case !t.isOpen && t.id != nil: // this agent_settled follows an agent_end that already ended the run
		ev.Kind = wire.Other
	case len(t.failure) > 0:
		e.Failed, ev.Text = true, t.failure
	case e.Failed:
		ev.Text = []byte("it was aborted")
	}
	if ev.Cue == cueOldEnd && e.Failed { // a retry may follow
		ev.Kind = wire.TurnEnded
	}
	e.SpentIsAll, t.isOpen = true, ev.Kind == wire.TurnEnded
}
