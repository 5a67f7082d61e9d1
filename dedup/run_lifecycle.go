package dedup

import (
	"bytes"
	"container/list"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// This file begins and ends runs. The Tracker of the agent's dialect has already decided which
// results are final.

// An openRun is a Run with the state that it needs until it ends.
type openRun struct {
	*Run
	place   *list.Element
	interim *turn // the last turn's result, which becomes final unless the run goes on

	text    text
	thought thought
	calls   calls
	periods callPeriods
	changes changes
	read    map[string]bool // the files that the run has read, and which therefore existed
	onDisk  []FileChange

	arrival     time.Time // when the next line arrived, if cstream recorded that
	hasArrivals bool
}

// A turn is the outcome that one result reports.
type turn struct {
	failed bool
	text   []byte
}

// runs holds the runs of the current input.
type runs struct {
	open      list.List // of *openRun, oldest first
	bySession map[string]*openRun
	byAgent   map[*wire.Agent]*openRun // only for the agents that run one at a time
	latest    *openRun                 // the run that began last, if it is still open
	concluded map[string]*openRun      // by session: runs that have a status and wait for the rest of their record
	count     int
	results   results
	refused   map[uint64]bool // the calls that failed or were denied, by hashOfCall
}

func newRuns() runs {
	return runs{bySession: map[string]*openRun{}, concluded: map[string]*openRun{},
		byAgent: map[*wire.Agent]*openRun{}, results: results{seed: maphash.MakeSeed()}}
}

// find returns the open run that an event of this session belongs to, or nil. An event without a
// session belongs to the newest open run.
func (rs *runs) find(session []byte) *openRun {
	if rs.latest != nil && rs.latest.SessionID == string(session) {
		return rs.latest // saves the lookup for nearly every event
	}
	if len(session) == 0 {
		if newest := rs.open.Back(); newest != nil {
			return newest.Value.(*openRun)
		}
		return nil
	}
	r := rs.bySession[string(session)]
	if r == nil && rs.bySession[""] != nil { // a run that began without a session id takes the first id that follows
		r = rs.bySession[""]
		delete(rs.bySession, "")
		r.SessionID = string(session)
		rs.bySession[r.SessionID] = r
	}
	return r
}

// runOf returns the run that ev belongs to, if any, and begins or ends runs as ev requires. It sets
// repeat if ev is a duplicate of its session's last result.
func (s *stream) runOf(ev *wire.Event) (r *openRun, repeat bool) {
	switch ev.Kind {
	case wire.NonJSONLine, wire.Untyped:
		return nil, false
	case wire.EndOfInput:
		s.endAll(string(ev.Text))
		return nil, false
	case wire.Init:
		s.endBefore(s.bySession[string(ev.SessionID)])
		s.endBefore(s.byAgent[ev.Agent])
		return s.begin(ev), false
	case wire.Aborted:
		r = s.bySession[string(ev.SessionID)]
	default:
		r = s.find(ev.SessionID)
	}
	switch {
	case r != nil, !s.beginsRun(ev):
		return r, false
	case ev.Kind == wire.Result && s.results.repeats(ev):
		return nil, true
	}
	return s.begin(ev), false
}

// beginsRun reports whether an event begins a run, given that its session has no open run. A call's
// completion or a request's usage does so in a log that lacks its beginning, but not after a result.
func (s *stream) beginsRun(ev *wire.Event) bool {
	if endsCall := ev.Kind == wire.CallEnded && !ev.Call.IsNews; !endsCall && ev.Kind != wire.Spent {
		return ev.Kind.BeginsRun() || ev.Kind == wire.Aborted
	}
	_, isLate := s.results.last(ev.SessionID)
	return !isLate && s.concluded[string(ev.SessionID)] == nil
}

// noAgent is the agent of a run whose log holds only lines that cstream wrote.
var noAgent wire.Agent

func (s *stream) begin(ev *wire.Event) *openRun {
	if earlier := s.concluded[string(ev.SessionID)]; earlier != nil {
		s.end(earlier)
	}
	r := s.spareRun
	if r == nil {
		r = new(openRun)
	}
	s.spareRun = nil
	s.count++
	r.Run = &Run{
		ID: ev.Input.Name + ":" + strconv.Itoa(ev.Line), Input: ev.Input, Line: ev.Line, Number: s.count,
		Agent: ev.Agent, SessionID: string(ev.SessionID), Model: string(ev.Model), Cwd: string(ev.Cwd), HasInit: ev.Kind == wire.Init,
	}
	if r.HasInit {
		r.StartID = string(ev.MessageID)
	}
	if r.Agent == nil {
		r.Agent = &noAgent
	}
	r.Dir = r.Cwd
	if r.Agent.NamesNoFolder {
		r.Dir = ev.Input.Dir
	}
	if r.Agent.OneAtATime {
		s.byAgent[r.Agent] = r
	}
	r.place, s.latest, s.bySession[r.SessionID] = s.open.PushBack(r), r, r
	s.emit(Event{Kind: RunStarted, Run: r.Run})
	s.prompt(r, ev.Input.Prompt)
	return r
}

// prompt sets the run's Prompt, unless the run already has one.
func (s *stream) prompt(r *openRun, prompt string) {
	if r.Prompt == "" && prompt != "" {
		r.Prompt = prompt
		s.emit(Event{Kind: Prompted, Run: r.Run})
	}
}

func (s *stream) result(r *openRun, ev *wire.Event) {
	s.boundary(r)
	r.addTurn(ev.Ending)
	switch {
	case ev.Kind == wire.Result:
		s.results.add(r.SessionID, ev)
		s.conclude(r, turn{ev.Ending.Failed, ev.Text})
	case !ev.Ending.Outstanding:
		r.interim = &turn{ev.Ending.Failed, bytes.Clone(ev.Text)}
	}
}

func (s *stream) conclude(r *openRun, last turn) {
	if last.failed {
		r.Error = string(last.text)
		s.setStatus(r, RunError)
		return
	}
	s.restOfResult(r, last.text)
	s.setStatus(r, RunSuccess)
}

// endBefore ends r because the next run begins. It does nothing if r is nil.
func (s *stream) endBefore(r *openRun) {
	if r != nil {
		s.boundary(r)
		s.abandon(r, "")
	}
}

// endAll ends all the runs of the input. If there is a reason, the open runs end as unfinished.
func (s *stream) endAll(reason string) {
	for s.open.Len() > 0 {
		s.abandon(s.open.Front().Value.(*openRun), reason)
	}
	for _, r := range slices.SortedFunc(maps.Values(s.concluded), func(a, b *openRun) int { return a.Number - b.Number }) {
		s.end(r)
	}
	s.results, s.refused = results{seed: s.results.seed}, nil
}

// abandon ends a run that will get no more events. Its interim result becomes final, unless reason
// says why the run was cut off. Otherwise the run is unfinished.
func (s *stream) abandon(r *openRun, reason string) {
	if r.interim == nil || reason != "" {
		s.abort(r, reason)
		return
	}
	s.boundary(r)
	s.conclude(r, *r.interim)
}

func (s *stream) abort(r *openRun, reason string) {
	s.cutOff(r)
	r.Error, r.Usage.Incomplete = reason, true
	s.results.forget(r.SessionID)
	s.setStatus(r, RunUnfinished)
}

// setStatus concludes a run, whose open message must already be closed. It also ends the run,
// unless the run has a Record and so must wait for its RecordEnded.
func (s *stream) setStatus(r *openRun, status RunStatus) {
	s.endOpenCalls(r)
	s.open.Remove(r.place)
	delete(s.bySession, r.SessionID)
	if s.byAgent[r.Agent] == r {
		delete(s.byAgent, r.Agent)
	}
	if s.latest == r {
		s.latest = nil
	}
	r.Usage = r.Usage.SoFar()
	r.Status, r.Changes, r.ToolTime = status, r.changes.net(), r.periods.total(r.Calls)
	s.emit(Event{Kind: Concluded, Run: r.Run})
	if r.Record == nil {
		s.end(r)
	} else {
		s.concluded[r.SessionID] = r
	}
}

func (s *stream) end(r *openRun) {
	if r.Record != nil {
		delete(s.concluded, r.SessionID)
		s.closeRecord(r)
	}
	run := r.Run
	s.completeChanges(run)
	*r = openRun{text: text{all: r.text.all[:0]}, calls: r.calls.emptied()}
	s.spareRun = r
	s.emit(Event{Kind: RunEnded, Run: run})
}
