package dedup

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cstream/cstream/decode"
)

// asked takes an interaction query. It begins no call, but it may hold the only
// copy of one's arguments.
func (s *stream) asked(r *Run) {
	t := s.wire.Tool
	s.plan(r, t.Args.Plan)
	if len(t.ID) > 0 {
		if c := s.call(r); len(c.Args) == 0 {
			c.describe(t, r.Cwd)
		}
	}
}

func (s *stream) started(r *Run) {
	c := s.call(r)
	if c.ID == "" && c.number > 0 { // without ids, only a tool's latest call can be paired
		s.endCall(r, c)
		c = s.call(r)
	}
	c.stamped = c.stamped.Or(s.wire.Time)
	s.update(r, c)
}

func (s *stream) completed(r *Run) {
	c := s.call(r)
	s.update(r, c)
	c.conclude(s.wire, r.Cwd)
	s.endCall(r, c)
}

// A callKey pairs a start with its completion: by id, or failing that by tool.
type callKey struct{ id, tool string }

func keyOf(t *decode.ToolCall) callKey {
	if len(t.ID) == 0 {
		return callKey{tool: string(t.Name)}
	}
	return callKey{id: string(t.ID)}
}

// call returns the open call that the current event names, or opens one.
func (s *stream) call(r *Run) *Call {
	key := keyOf(s.wire.Tool)
	c := r.calls[key]
	if c != nil {
		return c
	}
	if n := len(s.spareCalls); n > 0 {
		c, s.spareCalls = s.spareCalls[n-1], s.spareCalls[:n-1]
	} else {
		c = new(Call)
	}
	if r.calls == nil {
		r.calls = map[callKey]*Call{}
	}
	*c = Call{ID: key.id, Args: c.Args[:0], key: key}
	r.calls[key] = c
	return c
}

// update applies either of a call's events, the first of which begins it.
func (s *stream) update(r *Run, c *Call) {
	c.describe(s.wire.Tool, r.Cwd)
	if c.Tool == PlanTool {
		s.plan(r, s.wire.Tool.Args.Plan)
	}
	if c.number == 0 {
		r.Calls++
		c.number = r.Calls
		s.event.Call = c
		s.emit(CallStarted, r)
	}
}

func (s *stream) endCall(r *Run, c *Call) {
	c.Status, c.StartedAt = cmp.Or(c.Status, CallUnfinished), c.StartedAt.Or(c.stamped)
	switch c.Status {
	case CallFailed:
		r.FailedCalls++
	case CallDenied:
		r.DeniedCalls++
	}
	delete(r.calls, c.key)
	s.event.Call = c
	s.emit(CallEnded, r)
	c.Result = nil
	s.spareCalls = append(s.spareCalls, c)
}

// abandonCalls ends the calls that are still open, in the order they began.
func (s *stream) abandonCalls(r *Run) {
	if len(r.calls) == 0 {
		return
	}
	byNumber := func(a, b *Call) int { return a.number - b.number }
	for _, c := range slices.SortedFunc(maps.Values(r.calls), byNumber) {
		if c.number > 0 {
			s.endCall(r, c)
		}
	}
}
