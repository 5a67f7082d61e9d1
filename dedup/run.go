package dedup

import (
	"bytes"
	"container/list"
	"hash/maphash"

	"github.com/cstream/cstream/decode"
)

// RunStatus says how a run ended.
type RunStatus string

// The ways in which a run ends.
const (
	RunSuccess    RunStatus = "success"
	RunError      RunStatus = "error"
	RunUnfinished RunStatus = "unfinished" // its input ended, or its session began again, before a result
)

// A Run is one invocation of the agent. It is safe to keep, and is filled in as
// its events arrive. A string that is not known is empty.
type Run struct {
	Source string
	Line   int // where it began
	Number int // its place among the runs of that input, from 1

	SessionID, Model, Cwd string
	StartedAt, LastAt     decode.Int // its first and last timestamps
	Events                int        // how many it had

	Calls, FailedCalls, DeniedCalls int

	Status    RunStatus // empty while the run is open
	Error     string    // the text of a failed result
	RequestID string
	Duration  decode.Int // in milliseconds
	Usage     decode.Usage

	text    text
	thought thought
	calls   map[callKey]*Call // those that are open
	place   *list.Element
}

func (r *Run) saw(wire *decode.Event) {
	r.Events++
	if wire.Time.Known {
		r.StartedAt, r.LastAt = r.StartedAt.Or(wire.Time), wire.Time
	}
}

// runs holds the runs of the current input.
type runs struct {
	open      list.List // of *Run, oldest first
	bySession map[string]*Run
	latest    *Run // the last to have begun, open or not

	// lastResult maps a session to the result that closed it, both as hashes.
	lastResult map[uint64]uint64
	seed       maphash.Seed
}

func (rs *runs) forget() {
	*rs = runs{bySession: map[string]*Run{}, lastResult: map[uint64]uint64{}, seed: maphash.MakeSeed()}
}

// find returns the open run that an event of this session belongs to, or nil.
func (rs *runs) find(session []byte) *Run {
	if r := rs.latest; r != nil && r.Status == "" && r.SessionID == string(session) {
		return r // saves the lookup for nearly every event
	}
	if len(session) == 0 {
		if newest := rs.open.Back(); newest != nil {
			return newest.Value.(*Run)
		}
		return nil
	}
	r := rs.bySession[string(session)]
	if r == nil && rs.bySession[""] != nil { // a run that began without an id takes the first one it sees
		r = rs.bySession[""]
		delete(rs.bySession, "")
		r.SessionID = string(session)
		rs.bySession[r.SessionID] = r
	}
	return r
}

// runOf returns the run that wire belongs to, if any, beginning and ending runs
// as wire demands. It reports a result that only repeats the last one.
func (s *stream) runOf(wire *decode.Event) (r *Run, repeat bool) {
	switch wire.Kind {
	case decode.Noise:
		return nil, false
	case decode.EndOfInput:
		s.endAll()
		return nil, false
	case decode.Init:
		if r := s.bySession[string(wire.SessionID)]; r != nil {
			s.boundary(r)
			s.end(r, RunUnfinished)
		}
		return s.begin(), false
	}
	if r := s.find(wire.SessionID); r != nil {
		return r, false
	}
	switch wire.Kind {
	case decode.Result:
		if s.repeatsLastResult() {
			return nil, true
		}
		return s.begin(), false
	case decode.User, decode.Assistant, decode.Thinking, decode.ThinkingDone, decode.ToolStarted:
		return s.begin(), false
	}
	return nil, false
}

func (s *stream) begin() *Run {
	r := &Run{Source: s.wire.Source, Line: s.wire.Line, Number: 1, SessionID: string(s.wire.SessionID)}
	if s.latest != nil {
		r.Number += s.latest.Number
	}
	if s.wire.Kind == decode.Init {
		r.Model, r.Cwd = string(s.wire.Model), string(s.wire.Cwd)
	}
	r.text.all, r.calls = s.spareText, s.spareMap
	s.spareText, s.spareMap = nil, nil
	r.place, s.latest, s.bySession[r.SessionID] = s.open.PushBack(r), r, r
	delete(s.lastResult, maphash.String(s.seed, r.SessionID))
	s.emit(RunStarted, r)
	return r
}

func (s *stream) result(r *Run) {
	s.boundary(r)
	r.RequestID, r.Duration, r.Usage = string(s.wire.RequestID), s.wire.Duration, s.wire.Usage
	r.Usage.Raw = bytes.Clone(r.Usage.Raw)
	s.lastResult[maphash.String(s.seed, r.SessionID)] = s.resultHash()
	if s.wire.Failed {
		r.Error = string(s.wire.Text)
		s.end(r, RunError)
		return
	}
	s.restOfResult(r)
	s.end(r, RunSuccess)
}

func (s *stream) repeatsLastResult() bool {
	session := string(s.wire.SessionID)
	if session == "" && s.latest != nil {
		session = s.latest.SessionID
	}
	last, ok := s.lastResult[maphash.String(s.seed, session)]
	return ok && last == s.resultHash()
}

func (s *stream) resultHash() uint64 {
	w, u := s.wire, &s.wire.Usage
	return maphash.Comparable(s.seed, struct {
		request, text uint64
		numbers       [5]decode.Int
		failed        bool
	}{
		maphash.Bytes(s.seed, w.RequestID), maphash.Bytes(s.seed, w.Text),
		[5]decode.Int{w.Duration, u.Input, u.Output, u.CacheRead, u.CacheWrite}, w.Failed,
	})
}

func (s *stream) endAll() {
	for s.open.Len() > 0 {
		r := s.open.Front().Value.(*Run)
		s.release(r)
		s.boundary(r)
		s.end(r, RunUnfinished)
	}
	s.forget()
}

// end ends a run whose message has been closed.
func (s *stream) end(r *Run, status RunStatus) {
	s.abandonCalls(r)
	s.open.Remove(r.place)
	delete(s.bySession, r.SessionID)
	if s.spareText = r.text.all[:0]; r.Calls < 100 { // a large map would slow every later run down
		clear(r.calls)
		s.spareMap = r.calls
	}
	r.Status, r.text, r.calls, r.place = status, text{}, nil, nil
	s.emit(RunEnded, r)
}
