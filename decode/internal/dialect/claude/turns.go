package claude

import (
	"bytes"

	"github.com/cstream/cstream/decode/wire"
)

// turns decides which inits and results begin and end a run. Each turn lasts from an init to a
// result. A turn belongs to the previous run if that run triggered it, for example with a
// background task that has now ended.
type turns struct {
	open, results int // how many turns still await their result, and how many have had it

	tasks     map[string]*task // by the id of their call
	running   int              // how many tasks are running in the background
	monitors  int              // how many running tasks are monitors, which trigger a turn for each line they print
	expected  int              // how many turns are still to come, after a finished task or an empty turn
	sleeps    bool             // a wake-up is scheduled
	afterCall bool             // a call just ended, so the next request reports every finished task to the model
	settling  bool             // the current line has stopped the last task
}

// A task is the work that one call started. Lines about the task may come before the call's own
// result.
type task struct {
	asked, launched, running, isMonitor bool
	outcome                             wire.Outcome // its Status is empty until the task ends
}

// isOver reports whether every turn has had its result, and nothing can trigger another turn.
func (t *turns) isOver() bool { return t.open == 0 && t.expected == 0 && t.running == 0 && !t.sleeps }

// turnStarted handles an init. It changes the event to Resumed if the turn belongs to the
// previous run.
func (t *turns) turnStarted(ev *wire.Event) {
	t.afterCall = false
	switch {
	case t.expected > 0:
		t.expected--
	case t.results > 0 && t.sleeps:
		t.sleeps = false
	case t.monitors == 0: // the user began a new run; tasks carry over between the runs of one process
		t.open, t.results, t.sleeps = 1, 0, false
		return
	}
	ev.Kind, t.open = wire.Resumed, t.open+1
}

// turnEnded handles a result. It changes the event to TurnEnded if the run may go on.
func (t *turns) turnEnded(ev *wire.Event) {
	// A session that is resumed after a task was killed opens with an empty turn, which belongs
	// to the turn that follows.
	belongsToNext := ev.Cue == cueEmptyTaskTurn && t.results == 0 && !ev.Ending.Failed
	if belongsToNext {
		t.expected++
	}
	t.open, t.results, t.afterCall = max(0, t.open-1), t.results+1, false
	if !t.isOver() {
		ev.Kind, ev.Ending.Outstanding = wire.TurnEnded, t.open > 0 || belongsToNext
	}
}

func (t *turns) otherEvent(ev *wire.Event) {
	if ev.Cue == cueRequest && t.afterCall {
		t.expected, t.afterCall = 0, false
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

// taskChanged handles the start or the end of a call's task.
func (t *turns) taskChanged(c *wire.Call) {
	switch work := t.taskOf(c); {
	case c.Pending:
		work.launched = true
	case !work.running:
		work.outcome = wire.Outcome{Status: c.Status, ExitCode: c.ExitCode, Word: bytes.Clone(c.Word), Reason: bytes.Clone(c.Reason)}
	default:
		delete(t.tasks, string(c.ID))
		t.addRunning(work, -1)
		if c.Status != wire.Background { // a task that was stopped triggers no turn
			t.expected++
		}
		t.settling = t.results > 0 && t.isOver()
	}
}

func (t *turns) addRunning(work *task, n int) {
	t.running += n
	if work.isMonitor {
		t.monitors += n
	}
}

// callEnded handles a call's own result. After a result, Claude Code sends the model another
// request, which reports all the tasks that have ended by then. Only a task that ends later
// triggers a turn of its own.
func (t *turns) callEnded(ev *wire.Event) {
	c := ev.Call
	if c.ParentID == nil {
		t.expected, t.afterCall = 0, true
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
			t.addRunning(work, 1)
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
