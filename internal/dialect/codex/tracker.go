package codex

import (
	"bytes"
	"hash/maphash"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
)

// A tracker supplies what Codex's lines lack: their thread's id, and a turn's own
// share of the thread's running total.
type tracker struct {
	thread      []byte
	open        bool
	lastMessage []byte
	reconnected bool // an error has come since that message
	subagents   bool

	input  int32 // counts the inputs
	totals map[uint64]total
	seed   maphash.Seed
}

// A total is a thread's last, and the input that it was in.
type total struct {
	tokens wire.Tokens
	input  int32
}

func newTracker() dialect.Tracker {
	return &tracker{totals: map[uint64]total{}, seed: maphash.MakeSeed()}
}

func (t *tracker) Track(ev *wire.Event) {
	switch ev.Kind {
	case wire.EndOfInput:
		t.thread, t.open = t.thread[:0], false
		t.input++
	case wire.Init:
		t.thread, t.open = append(t.thread[:0], ev.SessionID...), true
		t.lastMessage, t.subagents = t.lastMessage[:0], false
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
		ev.SessionID = t.thread
	}
}

// account turns the running total into this turn's share. Nothing marks a resume.
func (t *tracker) account(e *wire.Ending) {
	if e.Totals == nil {
		return
	}
	e.Shares = e.Totals
	if len(t.thread) == 0 {
		return
	}
	key, share := maphash.Bytes(t.seed, t.thread), &e.Shares[0]
	before, seen := t.totals[key]
	switch {
	case seen && e.Reported.Covers(before.tokens):
		share.Tokens = e.Reported.Minus(before.tokens)
	case seen && before.input != t.input && before.tokens.Covers(e.Reported):
		// A later turn was in an earlier file, and its share included this one.
		share.Tokens = e.Reported.Minus(e.Reported)
		return
	}
	t.totals[key] = total{e.Reported, t.input}
}
