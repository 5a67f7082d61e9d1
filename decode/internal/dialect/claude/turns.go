package claude

import (
	"bytes"

	"github.com/cstream/cstream/decode/wire"
)

// turns knows which inits and results bound a run. A turn, from an init to a result, belongs
// to the run before it if something of that run's set it off.
type turns struct {
	open, results int // turns without a result, and with one

	tasks     map[string]*task // by the id of their call
	running   int              // of those, the ones in the background
	monitors  int              // of those, the ones whose every line sets off a turn
	owed      int              // turns that ended tasks, or a stray result, are to set off
	sleeps    bool             // a wake-up is scheduled
	afterCall bool             // the next request carries all the news of tasks
	settling  bool             // the current line has stopped the last task
}

// A task is the work of one call. What is said of it may come before the call's own result.
type task struct {
	asked, launched, running, isMonitor bool
	outcome                             wire.Outcome // it has no Status until the task ends
}

// isOver reports whether every turn has had its result, and nothing can trigger another turn.
func (t *turns) isOver() bool { return t.open == 0 && t.owed == 0 && t.running == 0 && !t.sleeps }

func (t *turns) init(ev *wire.Event) {
	t.afterCall = false
	switch {
	case t.owed > 0:
		t.owed--
	case t.results > 0 && t.sleeps:
		t.sleeps = false
	case t.monitors == 0: // it is the user's, but tasks go on across the runs of one process
		t.open, t.results, t.sleeps = 1, 0, false
		return
	}
	ev.Kind, t.open = wire.Resumed, t.open+1
}

func (t *turns) result(ev *wire.Event) {
	// A resume after a killed task opens with an empty turn, which belongs to the next.
	isStray := ev.Cue == cueStray && t.results == 0 && !ev.Ending.Failed
	if isStray {
		t.owed++
	}
	t.open, t.results, t.afterCall = max(0, t.open-1), t.results+1, false
	if !t.isOver() {
		ev.Kind, ev.Ending.Outstanding = wire.TurnEnded, t.open > 0 || isStray
	}
}

func (t *turns) other(ev *wire.Event) {
	if ev.Cue == cueRequest && t.afterCall {
		t.owed, t.afterCall = 0, false
	}
	if t.settling {
		ev.Kind, t.settling = wire.Settled, false
	}
}

func (t *turns) taskOf(c *wire.Call) *task {
	if t.tasks == nil {
		t.tasks = map[string]*task{}
	}
	if t.tasks[string(c.ID)] == nil {
		t.tasks[string(c.ID)] = new(task)
	}
	return t.tasks[string(c.ID)]
}

func (t *turns) callStarted(ev *wire.Event) {
	if isMonitor := string(ev.Call.Tool) == "Monitor"; isMonitor || ev.Cue == cueAsksBackground {
		work := t.taskOf(ev.Call)
		work.asked, work.isMonitor = true, isMonitor
	}
}

// taskChanged takes the start or the end of a call's task.
func (t *turns) taskChanged(c *wire.Call) {
	switch work := t.taskOf(c); {
	case c.Pending:
		work.launched = true
	case !work.running:
		work.outcome = wire.Outcome{Status: c.Status, ExitCode: c.ExitCode, Word: bytes.Clone(c.Word), Reason: bytes.Clone(c.Reason)}
	default:
		delete(t.tasks, string(c.ID))
		t.count(work, -1)
		if c.Status != wire.Background { // one that was stopped sets off no turn
			t.owed++
		}
		t.settling = t.results > 0 && t.isOver()
	}
}

func (t *turns) count(work *task, n int) {
	t.running += n
	if work.isMonitor {
		t.monitors += n
	}
}

// callEnded takes a call's own result. The model is asked again after one, with the news
// of all the tasks that have ended by then. One that ends later gets a turn of its own.
func (t *turns) callEnded(ev *wire.Event) {
	c := ev.Call
	if c.ParentID == nil {
		t.owed, t.afterCall = 0, true
	}
	t.sleeps = t.sleeps || ev.Cue == cueWakeup
	if t.tasks[string(c.ID)] == nil && c.Status != wire.Background {
		return
	}
	work := t.taskOf(c)
	launched := c.Status == wire.Background || c.Status == wire.OK && (work.launched || work.asked && ev.Cue == cueNoDetail)
	if launched && work.outcome.Status == "" {
		c.Status, c.Pending, c.Word, c.ExitCode = wire.Background, true, nil, wire.Maybe[int64]{}
		if !work.running {
			work.running = true
			t.count(work, 1)
		}
		return
	}
	if launched {
		work.outcome.Result = c.Result
		c.Outcome = work.outcome
	}
	if !work.running {
		delete(t.tasks, string(c.ID))
	}
}
