package codex

import (
	"bytes"
	"hash/maphash"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// A tracker supplies two things that Codex's lines lack: the id of their thread, and each turn's
// own share of the thread's running total of tokens. It also drops a message that Codex repeats
// after reconnecting.
type tracker struct {
	*thread                     // the thread that the current lines belong to
	recorded map[string]*thread // the threads that a record/resume line can switch back to, by id

	input  int32            // the index of the current input
	totals map[uint64]total // by the hash of the thread's id
	seed   maphash.Seed
}

type thread struct {
	id           []byte
	open         bool // it has started, and has had no result yet
	isRecorded   bool // cstream added record lines for it
	forkOf       string
	lastMessage  []byte
	mayRepeat    bool // an error has come since lastMessage, so Codex may have reconnected
	hasSubagents bool
	hasTotal     bool // its result gave a running total
}

// A total is a thread's latest running total, and the index of the input that reported it.
type total struct {
	tokens     wire.Tokens
	input      int32
	isOwnKnown bool // the reporting run's own tokens were recorded, so its share included no earlier run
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
		t.mayRepeat = true
	case wire.Message:
		if t.mayRepeat && len(t.lastMessage) > 0 && bytes.Equal(ev.Text, t.lastMessage) {
			ev.Kind, ev.Partial, ev.Text = wire.Other, true, nil
			return
		}
		t.lastMessage, t.mayRepeat = append(t.lastMessage[:0], ev.Text...), false
	case wire.CallStarted, wire.CallEnded:
		t.hasSubagents = t.hasSubagents || string(ev.Call.Tool) == wire.TaskTool
	case wire.Result:
		ev.Ending.Incomplete, t.open = t.hasSubagents, false
		t.setShares(ev.Ending)
	}
	if ev.Agent != nil || ev.Kind == wire.Error && t.open && ev.SessionID == nil {
		ev.SessionID = t.id
	}
}

// trackRecord follows cstream's own lines, which switch between threads in a shared log.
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
		if ev.Record.Usage != nil {
			t.noteOwnUsage(ev)
		}
		delete(t.recorded, string(ev.SessionID))
	}
}

// noteOwnUsage updates a thread's total for a run whose own tokens cstream recorded. If the run reported
// no running total, its tokens are added here, because the thread's next total will include them.
func (t *tracker) noteOwnUsage(ev *wire.Event) {
	key := maphash.Bytes(t.seed, ev.SessionID)
	known := t.totals[key]
	if thread := t.recorded[string(ev.SessionID)]; thread != nil && !thread.hasTotal {
		for _, share := range ev.Record.Usage {
			known.tokens = known.tokens.Plus(share.Tokens)
		}
	}
	t.totals[key] = total{known.tokens, t.input, true}
}

// setShares works out this turn's share of the thread's running total. Nothing in the stream
// marks a resumed thread, so the total is compared with the last one seen for the same id.
func (t *tracker) setShares(e *wire.Ending) {
	if e.Totals == nil {
		return
	}
	e.Shares, t.hasTotal = e.Totals, true
	if len(t.id) == 0 {
		return
	}
	key, share := maphash.Bytes(t.seed, t.id), &e.Shares[0]
	before, seen := t.totals[key]
	switch {
	case t.forkOf != "": // a fork continues from its parent's total
		parent, known := t.totals[maphash.String(t.seed, t.forkOf)]
		share.Tokens = e.Reported.Minus(parent.tokens)
		if !known || !e.Reported.Covers(parent.tokens) {
			e.Shares = nil
		}
	case seen && e.Reported.Covers(before.tokens):
		share.Tokens = e.Reported.Minus(before.tokens)
	case seen && before.isOwnKnown:
	case seen && before.input != t.input && before.tokens.Covers(e.Reported):
		// An earlier input held a later turn of this thread, whose share already included this
		// turn's tokens.
		share.Tokens = e.Reported.Minus(e.Reported)
		return
	}
	t.totals[key] = total{tokens: e.Reported, input: t.input}
}
