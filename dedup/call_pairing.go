package dedup

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// calls holds a run's open calls, and the tasks that its calls left running in the background.
type calls struct {
	open   map[string]*Call // by key
	opened int

	claimed, listed map[string]int64 // by subagent: how many calls it is known to have made, and how many the stream lists

	tasks  []*task
	byName map[string]*task
}

// A task is a command or subagent that a call sent to the background.
type task struct {
	target string
	done   bool
}

// pairing is what a Call needs while its events come in.
type pairing struct {
	key                string    // empty if the call has only one event
	eventTime          time.Time // the time of the event that began the call
	toolStartedAt      time.Time // by the tool's own clock
	givenPath, subject string
	waitsFor           string
	realDir            string      // the run's folder with links resolved, or empty
	intent             wire.Change // what the call does to its file if it succeeds
	intendedLines      wire.Maybe[int64]
	pending            bool // the call has completed, but its Status may still change
}

// emptied returns an empty calls that reuses the map, for the next run. A map that may have grown
// large is dropped instead, since clearing it would slow down every later run.
func (cs *calls) emptied() calls {
	if cs.opened > 100 {
		return calls{}
	}
	clear(cs.open)
	return calls{open: cs.open}
}

// keyOf returns the key that pairs a call's start with its completion: the call's id, or its tool
// if it has no id.
func keyOf(t *wire.Call) []byte {
	switch {
	case len(t.ID) == 0:
		return slices.Concat([]byte{0}, t.Tool)
	case len(t.Part) > 0:
		return slices.Concat(t.ID, []byte{0}, t.Part)
	}
	return t.ID
}

func (cs *calls) find(t *wire.Call) *Call {
	if t.Whole {
		return nil
	}
	return cs.open[string(keyOf(t))]
}

// openCall returns the open call that an event names, or opens a new call.
func (s *stream) openCall(r *openRun, ev *wire.Event) *Call {
	t := ev.Call
	c := r.calls.find(t)
	if c != nil {
		return c
	}
	if n := len(s.spareCalls); n > 0 {
		c, s.spareCalls = s.spareCalls[n-1], s.spareCalls[:n-1]
	} else {
		c = new(Call)
	}
	args := c.args[:0]
	*c = Call{}
	c.Source, c.RunID, c.dir, c.ID, c.args, c.agent = r.Input.Name, r.ID, r.Dir, string(t.ID), args, ev.Agent
	if r.Cwd == "" && r.Dir != "" {
		c.realDir = r.Input.RealDir
	}
	if t.Whole {
		return c
	}
	c.key = latest(c.ID, keyOf(t))
	r.calls.open = withKey(r.calls.open, c.key, c)
	r.calls.opened++
	return c
}

func (s *stream) callStarted(r *openRun, ev *wire.Event) {
	if ev.Call.ParentID == nil { // a subagent's call does not interrupt the agent's message
		s.boundary(r)
	}
	c := s.openCall(r, ev)
	if c.ID == "" && c.Number > 0 { // without ids, only a tool's latest call can be paired
		s.endCall(r, c)
		c = s.openCall(r, ev)
	}
	c.eventTime = cmp.Or(c.eventTime, ev.Time)
	s.update(r, c, ev)
}

// callUpdated handles an update to a call. An update never emits CallStarted, but it is kept even
// for a call that has not started, since it may hold the only copy of the arguments.
func (s *stream) callUpdated(r *openRun, ev *wire.Event) {
	s.boundaryAfterFlush(r)
	s.plan(r, ev.Call.Plan, ev.Time)
	if len(ev.Call.ID) == 0 {
		return
	}
	c := s.openCall(r, ev)
	if hasArgs(c.args) && ev.Call.Tool == nil {
		return // the arguments from the call's own events take precedence
	}
	c.merge(ev.Call)
	if c.Number > 0 {
		s.emitCall(CallUpdated, r, c)
	}
}

func (s *stream) callEnded(r *openRun, ev *wire.Event) {
	if awaited := r.calls.byName[string(ev.Call.WaitsFor)]; ev.Call.IsNews && awaited != nil {
		if awaited.done { // an await call has already reported the task's end
			return
		}
		awaited.done = true
	}
	c := s.openCall(r, ev)
	s.update(r, c, ev)
	c.conclude(ev)
	if !ev.Call.Pending {
		r.calls.noteTask(c, ev.Call.Task)
		s.endCall(r, c)
		r.move(string(ev.Call.MovesTo))
		return
	}
	c.pending = true
	c.ownResult()
	s.emitCall(CallUpdated, r, c)
}

func (s *stream) callSettled(r *openRun, ev *wire.Event) {
	c := r.calls.find(ev.Call)
	if c == nil && ev.Call.Status == CallDenied && len(ev.Call.Tool) > 0 && !s.refused[s.hashOfCall(r, string(ev.Call.ID))] {
		s.callEnded(r, ev) // the denial is the call's only event
		return
	}
	if c == nil || ev.Call.Pending || !c.pending && ev.Call.Status != CallDenied {
		return
	}
	took := c.Duration
	c.conclude(ev)
	if c.Status == CallDenied {
		c.Duration = took
	}
	r.calls.noteTask(c, nil)
	s.endCall(r, c)
}

// update applies a call's start or its completion. Whichever comes first emits CallStarted.
func (s *stream) update(r *openRun, c *Call, ev *wire.Event) {
	changed := c.merge(ev.Call)
	if awaited := r.calls.byName[c.waitsFor]; awaited != nil {
		c.Target = awaited.target
	}
	s.plan(r, ev.Call.Plan, ev.Time)
	switch {
	case c.Number == 0:
		r.Calls++
		c.Number = r.Calls
		if c.ParentID != "" {
			r.calls.listed = withKey(r.calls.listed, c.ParentID, r.calls.listed[c.ParentID]+1)
		}
		s.emitCall(CallStarted, r, c)
	case changed && c.waitsFor == "":
		s.emitCall(CallUpdated, r, c)
	}
}

func (s *stream) emitCall(kind Kind, r *openRun, c *Call) {
	c.SessionID, c.Line, c.StartedAt = r.SessionID, s.line, cmp.Or(c.StartedAt, c.eventTime)
	s.emit(Event{Kind: kind, Run: r.Run, Call: c})
}

func (cs *calls) counted(t *wire.Call) { cs.claimed = withKey(cs.claimed, string(t.ID), t.Subcalls) }

func (s *stream) hashOfCall(r *openRun, id string) uint64 {
	return maphash.Comparable(s.results.seed, [2]string{r.SessionID, id})
}

// withKey sets a key in a map that may be nil, and returns the map.
func withKey[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

// noteTask updates the background tasks for a call that is about to end. The call may have waited
// for a task to finish, or started a task with the given name.
func (cs *calls) noteTask(c *Call, name []byte) {
	if awaited := cs.byName[c.waitsFor]; awaited != nil {
		awaited.done = awaited.done || c.Status == CallOK || c.ExitCode.Known
	}
	if c.Status != CallBackground || c.waitsFor != "" {
		return
	}
	t := &task{target: cmp.Or(c.Target, c.Tool)}
	cs.tasks = append(cs.tasks, t)
	if len(name) > 0 {
		cs.byName = withKey(cs.byName, string(name), t)
	}
}

func (s *stream) endCall(r *openRun, c *Call) {
	c.Status = cmp.Or(c.Status, CallUnfinished)
	switch c.Status {
	case CallFailed:
		r.FailedCalls++
	case CallDenied:
		r.DeniedCalls++
	}
	if c.Status == CallFailed || c.Status == CallDenied {
		s.refused = withKey(s.refused, s.hashOfCall(r, c.ID), true)
	}
	if (c.Tool == wire.ShellTool || c.Command != "") && c.Status != CallDenied {
		r.Commands++
	}
	if c.Tool == "" && c.Status != CallDenied {
		r.NamelessCalls++
	}
	delete(r.calls.open, c.key)
	s.noteChange(r, c)
	if !s.omit.Has(wire.OmitDetails) {
		r.periods.add(c, r.LastAt)
	}
	s.emitCall(CallEnded, r, c)
	c.result, c.evidence = nil, nil
	s.spareCalls = append(s.spareCalls, c)
}

// endOpenCalls ends the calls that are still open, in the order they began.
func (s *stream) endOpenCalls(r *openRun) {
	if len(r.calls.open) > 0 {
		byNumber := func(a, b *Call) int { return a.Number - b.Number }
		for _, c := range slices.SortedFunc(maps.Values(r.calls.open), byNumber) {
			if c.Number > 0 {
				r.calls.noteTask(c, nil)
				s.endCall(r, c)
			}
		}
	}
	for id, claimed := range r.calls.claimed {
		r.UnlistedCalls += int(max(0, claimed-r.calls.listed[id]))
	}
	for _, t := range r.calls.tasks {
		if !t.done {
			r.Background = append(r.Background, t.target)
		}
	}
}
