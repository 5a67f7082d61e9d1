// Package dedup turns Cursor's events into what happened: runs that begin and
// end, each piece of text once, and tool calls paired with their results.
//
// It is the one place that knows where a run begins and ends.
package dedup

import (
	"errors"
	"iter"

	"github.com/cstream/cstream/decode"
)

// Kind says what an Event is.
type Kind uint8

// The kinds of Event. Every message and thought that begins also ends, and so
// does every call, before its run does.
const (
	RunStarted    Kind = iota + 1 // by an init, or by the first event that needs a run
	Text                          // more of the run's open message, in Text
	MessageEnded                  // the whole of it, in Message
	Thinking                      // more of the run's open thought, in Thought
	ThinkingEnded                 // the thought is over
	CallStarted                   // also comes, late, for a call whose start was not seen
	CallEnded                     // it completed, or its run is about to end
	RunEnded                      // the Run has its Status

	// Original passes on Wire itself, after whatever it caused. Every event is
	// passed on, and noise and the end of each input too, except for assistant
	// events, thinking and repeated results.
	Original
)

// An Event is one thing that happened. It is on loan, with all that it points
// to but its Run, until the loop moves on.
type Event struct {
	Kind     Kind
	Run      *Run // nil only for an Original outside any run
	OpenRuns int  // how many runs are open

	Text    []byte // never a repeat, and never thinking
	Thought []byte
	Message *Message
	Call    *Call

	Wire *decode.Event // the event that caused this one
}

// Events yields what happens in d's inputs as soon as it is known, and passes
// on d's errors. None of them ends the loop.
func Events(d *decode.Decoder) iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		s := newStream(yield)
		for wire, err := range d.Events() {
			if err == nil {
				s.take(wire)
			} else if s.stopped = !yield(nil, err); errors.Is(err, decode.ErrClaudeCode) {
				s.forget() // its runs are not Cursor's, and get no verdict
			}
			if s.stopped {
				return
			}
		}
	}
}

// OnError returns just the events, as the views take them, and hands each
// error to report.
func OnError(events iter.Seq2[*Event, error], report func(error)) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for ev, err := range events {
			if err != nil {
				report(err)
			} else if !yield(ev) {
				return
			}
		}
	}
}

// A stream is the state of one pass over the inputs.
type stream struct {
	yield   func(*Event, error) bool
	stopped bool
	wire    *decode.Event
	runs

	// These are reused, so that a warm stream seldom allocates.
	event      Event
	message    Message
	scratch    []byte
	spareText  []byte
	spareMap   map[callKey]*Call
	spareCalls []*Call
}

func newStream(yield func(*Event, error) bool) *stream {
	s := &stream{yield: yield}
	s.forget()
	return s
}

// take turns one of Cursor's events into any number of ours.
func (s *stream) take(wire *decode.Event) {
	s.wire = wire
	r, repeat := s.runOf(wire)
	switch {
	case repeat:
	case r == nil || s.apply(r):
		s.emit(Original, r)
	}
}

// apply applies the current event to its run, and reports whether the event
// is to be passed on as well.
func (s *stream) apply(r *Run) bool {
	r.saw(s.wire)
	switch s.wire.Kind {
	case decode.Assistant:
		s.think(r, s.wire.Thought)
		s.assistant(r)
		return false
	case decode.Thinking, decode.ThinkingDone:
		s.thinking(r)
		return false
	case decode.User, decode.Retry:
		s.boundary(r)
	case decode.Query:
		s.boundary(r)
		s.asked(r)
	case decode.ToolStarted:
		s.boundary(r)
		s.started(r)
	case decode.ToolCompleted:
		s.completed(r)
	case decode.Result:
		s.result(r)
	}
	return true
}

// emit yields s.event, with any payload that the caller has just put there.
func (s *stream) emit(kind Kind, r *Run) {
	ev := &s.event
	ev.Kind, ev.Run, ev.Wire, ev.OpenRuns = kind, r, s.wire, s.open.Len()
	s.stopped = s.stopped || !s.yield(ev, nil)
	*ev = Event{}
}
