package claude

import (
	"bytes"
	"hash/maphash"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
)

// A tracker knows which inits and results bound a run. A task that ends in the
// background sets off one more turn, with an init and a result of its own, and
// that turn belongs to the run before it.
type tracker struct {
	runs   map[string]*run    // of the current input, by session
	totals map[uint64][]total // each session's last, by the hash of its id
	seed   maphash.Seed

	lastTaskStopped bool // the current line leaves its run nothing to wait for
}

type run struct {
	turns      int  // inits that have had no result yet
	results    int  // so far
	unanswered bool // a task has ended, and the agent has not gone on since
	owedTurns  int  // tasks that have ended, less the turns that they set off

	// The model is asked again as soon as a call has its result. A task that ends
	// later has missed that request, and what the agent says next is no answer to it.
	lastResultAt time.Time
	missed       bool

	background map[string]bool // the calls whose work goes on
	early      map[string]early
}

// requestDelay is well above the few milliseconds from a call's result to the next request.
const requestDelay = 100 * time.Millisecond

// early is what came about a call's task before the call's own result did.
type early struct {
	launched bool
	outcome  wire.Outcome // it has no Status until the task ends
}

func newTracker() dialect.Tracker {
	return &tracker{runs: map[string]*run{}, totals: map[uint64][]total{}, seed: maphash.MakeSeed()}
}

func (t *tracker) Track(ev *wire.Event) {
	switch ev.Kind {
	case wire.EndOfInput:
		clear(t.runs)
	case wire.Aborted:
		delete(t.runs, string(ev.SessionID))
	case wire.Init:
		t.runOf(ev).init(ev)
	case wire.Result:
		t.result(ev)
	case wire.CallSettled:
		if ev.Call.Status != wire.Denied {
			r := t.runOf(ev)
			r.task(ev.Call)
			t.lastTaskStopped = ev.More && r.results > 0 && r.isOver()
		}
	case wire.CallEnded:
		r := t.runOf(ev)
		if ev.Call.ParentID == nil {
			r.lastResultAt, r.missed = ev.Time, false
		}
		r.callEnded(ev.Call)
	case wire.Message, wire.Thought, wire.CallStarted:
		if ev.Call == nil || ev.Call.ParentID == nil {
			r := t.runOf(ev)
			r.unanswered = r.missed
		}
	case wire.Other:
		if t.lastTaskStopped {
			ev.Kind, t.lastTaskStopped = wire.Settled, false
			delete(t.runs, string(ev.SessionID))
		}
	}
}

func (t *tracker) runOf(ev *wire.Event) *run {
	r := t.runs[string(ev.SessionID)]
	if r == nil {
		r = new(run)
		t.runs[string(ev.SessionID)] = r
	}
	return r
}

func (r *run) isOver() bool { return r.turns == 0 && len(r.background) == 0 && !r.unanswered }

func (r *run) init(ev *wire.Event) {
	if r.unanswered || r.turns > 0 && r.owedTurns > 0 {
		ev.Kind = wire.Resumed
		r.turns, r.owedTurns, r.unanswered, r.missed = r.turns+1, r.owedTurns-1, false, false
		return
	}
	*r = run{turns: 1, background: r.background} // tasks go on across the turns of one process
}

func (t *tracker) result(ev *wire.Event) {
	r, session := t.runOf(ev), maphash.Bytes(t.seed, ev.SessionID)
	t.totals[session] = t.account(ev.Ending, t.totals[session], r.results > 0)
	r.turns, r.results = max(0, r.turns-1), r.results+1
	if r.isOver() {
		delete(t.runs, string(ev.SessionID))
		return
	}
	ev.Kind, ev.Ending.Outstanding = wire.Interim, r.turns > 0
}

// task takes the start or the end of a call's task.
func (r *run) task(c *wire.Call) {
	id := string(c.ID)
	if r.background[id] {
		if !c.Pending {
			delete(r.background, id)
			r.taskEnded(c.Status)
			r.missed = r.unanswered && !r.lastResultAt.IsZero() && c.EndedAt.Sub(r.lastResultAt) > requestDelay
		}
		return
	}
	if r.early == nil {
		r.early = map[string]early{}
	}
	e := r.early[id]
	if c.Pending {
		e.launched = true
	} else {
		e.outcome = wire.Outcome{Status: c.Status, ExitCode: c.ExitCode, Word: bytes.Clone(c.Word), Reason: bytes.Clone(c.Reason)}
	}
	r.early[id] = e
}

func (r *run) taskEnded(status wire.Status) {
	if status != wire.Background { // one that was stopped sets off no turn
		r.unanswered = true
		r.owedTurns++
	}
}

func (r *run) callEnded(c *wire.Call) {
	e, found := r.early[string(c.ID)]
	if found {
		delete(r.early, string(c.ID))
	}
	switch {
	case c.Status != wire.Background && (!e.launched || c.Status != wire.OK):
	case e.outcome.Status != "":
		e.outcome.Result = c.Result
		c.Outcome = e.outcome
		r.taskEnded(c.Status)
	default:
		c.Status, c.Pending, c.Word, c.ExitCode = wire.Background, true, nil, wire.Maybe[int64]{}
		if r.background == nil {
			r.background = map[string]bool{}
		}
		r.background[string(c.ID)] = true
	}
}
