package codex

import (
	"bytes"
	"hash/maphash"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// A tracker supplies what Codex's lines lack: their thread's id, and a turn's own
// share of the thread's running total.
type tracker struct {
	*thread                     // the one that the lines are from
	recorded map[string]*thread // those that cstream's own lines can switch back to

	input  int32 // counts the inputs
	totals map[uint64]total
	seed   maphash.Seed
}

type thread struct {
	id          []byte
	open        bool
	isRecorded  bool
	forkOf      string
	lastMessage []byte
	reconnected bool // an error has come since that message
	subagents   bool
}

// A total is a thread's last, and the input that it was in.
type total struct {
	tokens wire.Tokens
	input  int32
}

// NewTracker returns a tracker of threads and their running totals.
func (Dialect) NewTracker() dialect.Tracker {
	return &tracker{thread: new(thread), recorded: map[string]*thread{}, totals: map[uint64]total{}, seed: maphash.MakeSeed()}
}

func (t *tracker) Track(ev *wire.Event) {
	if ev.Kind.IsOwn() {
		t.trackRecord(ev)
		return
	}
	switch ev.Kind {
	case wire.EndOfInput:
		clear(t.recorded)
		*t.thread = thread{}
		t.input++
	case wire.Init:
		if t.isRecorded {
			t.thread = new(thread)
		}
		*t.thread = thread{id: append(t.id[:0], ev.SessionID...), open: true, lastMessage: t.lastMessage[:0]}
	case wire.Error:
		t.reconnected = true
	case wire.Message:
		if t.reconnected && len(t.lastMessage) > 0 && bytes.Equal(ev.Text, t.lastMessage) {
			ev.Kind, ev.Partial, ev.Text = wire.Other, true, nil
			return
		}
		t.lastMessage, t.reconnected = append(t.lastMessage[:0], ev.Text...), false
	case wire.CallStarted, wire.CallEnded:
		t.subagents = t.subagents || string(ev.Call.Tool) == wire.TaskTool
	case wire.Result:
		ev.Ending.Incomplete, t.open = t.subagents, false
		t.account(ev.Ending)
	}
	if ev.Agent != nil || ev.Kind == wire.Error && t.open && ev.SessionID == nil {
		ev.SessionID = t.id
	}
}

func (t *tracker) trackRecord(ev *wire.Event) {
	switch {
	case ev.Kind == wire.RecordStarted && t.open && bytes.Equal(ev.SessionID, t.id):
		t.isRecorded, t.forkOf, t.recorded[string(t.id)] = true, ev.Record.ForkOf, t.thread
	case ev.Kind == wire.RecordResumed && t.recorded[string(ev.SessionID)] != nil:
		t.thread = t.recorded[string(ev.SessionID)]
	case ev.Kind == wire.RecordResumed: // the log has lost the thread's start
		t.thread = &thread{id: bytes.Clone(ev.SessionID), open: true, isRecorded: true}
		t.recorded[string(t.id)] = t.thread
	case ev.Kind == wire.RecordEnded:
		delete(t.recorded, string(ev.SessionID))
	}
}

// account turns the running total into this turn's share. Nothing marks a resume.
func (t *tracker) account(e *wire.Ending) {
	if e.Totals == nil {
		return
	}
	e.Shares = e.Totals
	if len(t.id) == 0 {
		return
	}
	key, share := maphash.Bytes(t.seed, t.id), &e.Shares[0]
	before, seen := t.totals[key]
	switch {
	case t.forkOf != "": // it goes on from its parent's total
		parent, known := t.totals[maphash.String(t.seed, t.forkOf)]
		share.Tokens = e.Reported.Minus(parent.tokens)
		if !known || !e.Reported.Covers(parent.tokens) {
			e.Shares = nil
		}
	case seen && e.Reported.Covers(before.tokens):
		share.Tokens = e.Reported.Minus(before.tokens)
	case seen && before.input != t.input && before.tokens.Covers(e.Reported):
		// A later turn was in an earlier file, and its share included this one.
		share.Tokens = e.Reported.Minus(e.Reported)
		return
	}
	t.totals[key] = total{e.Reported, t.input}
}
