// Package dedup turns an agent's events into what happened: runs that begin and
// end, each piece of text once, and tool calls paired with their results.
package dedup

import (
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

// Events yields what happens in d's inputs as soon as it is known, and passes
// on d's errors. None of them ends the loop. Each event is safe to keep, with all
// that it points to; only its Run goes on changing, until it has ended.
func Events(d *decode.Decoder) iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		for ev, err := range Borrow(d) {
			if err == nil {
				ev = ev.Clone()
			}
			if !yield(ev, err) {
				return
			}
		}
	}
}

// Borrow is a faster Events, which allocates nothing for a delta. An event is on
// loan until the loop moves on, with all that it points to but its Run and Input.
func Borrow(d *decode.Decoder) iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		s := &stream{yield: yield, omit: d.Omit, runs: newRuns()}
		for ev, err := range d.Events() {
			switch {
			case err != nil:
				s.noteDamage(err)
				s.stopped = s.isWanted(err) && !yield(nil, err)
			case d.Verbatim && ev.Kind != wire.NonJSONLine && ev.Kind != wire.EndOfInput:
				s.takeVerbatim(ev)
			default:
				s.take(ev)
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
	only    onlyRun
	yield   func(*Event, error) bool
	stopped bool
	omit    wire.Omit
	runs

	input *wire.Input // where the stream has got to
	line  int

	// These are reused, so that a warm stream seldom allocates.
	event      Event
	original   Line
	message    Message
	scratch    []byte
	answer     []byte // what the current line, a result, should have said and does not
	spareRun   *openRun
	spareCalls []*Call
}

// take turns one of the agent's events into any number of ours.
func (s *stream) take(ev *wire.Event) {
	s.input, s.line, s.answer = ev.Input, ev.Line, nil
	if ev.Kind.IsOwn() && ev.Kind != wire.Aborted {
		s.emitOriginal(s.takeRecord(ev), ev)
		return
	}
	r, repeat := s.runOf(ev)
	if repeat {
		return
	}
	var run *Run
	if r != nil {
		run = r.Run
		r.saw(ev)
		if r.Record != nil && ev.Kind > wire.User { // the stream has had its chance to state one
			s.prompt(r, r.Record.Prompt)
		}
		s.apply(r, ev)
	}
	switch ev.Kind {
	case wire.Thinking, wire.ThinkingEnded:
	case wire.NonJSONLine:
		s.noteProse(ev.Raw)
		s.emit(Event{Kind: NonJSONLine, Note: string(ev.Raw)})
	case wire.Untyped:
		s.emit(Event{Kind: Untyped})
	case wire.EndOfInput:
		s.emit(Event{Kind: InputEnded})
	case wire.Error:
		s.emit(Event{Kind: Warning, Run: run, Note: string(ev.Text)})
		fallthrough
	default:
		if ev.Kind == wire.Result && s.answer != nil {
			ev.Raw, ev.Members = withResult(ev.Raw, s.answer), nil
		}
		if !ev.Partial {
			s.emitOriginal(run, ev)
		}
	}
}

// emitOriginal passes on a line, unless cstream has only just added it.
func (s *stream) emitOriginal(run *Run, ev *wire.Event) {
	if ev.More || s.omit.Has(wire.OmitLines) {
		return
	}
	if justAdded := ev.Input.IsRecording && ev.Kind.IsOwn(); !justAdded {
		s.emit(Event{Kind: Original, Run: run, Original: s.lineOf(ev)})
	}
}

// takeVerbatim passes on every value, and makes nothing of it.
func (s *stream) takeVerbatim(ev *wire.Event) {
	s.input, s.line = ev.Input, ev.Line
	s.emitOriginal(nil, ev)
}

func (s *stream) apply(r *openRun, ev *wire.Event) {
	if r.text.isWhole() && endsBlocks(ev) {
		s.endMessage(r, Message{})
	}
	switch ev.Kind {
	case wire.Delta, wire.Message, wire.Block, wire.MaybeDelta, wire.Flush, wire.Withdrawn:
		if !s.omit.Has(wire.OmitText) {
			s.speech(r, ev)
		}
	case wire.Thinking, wire.Thought, wire.ThinkingEnded:
		if !s.omit.Has(wire.OmitThinking) {
			s.thinking(r, ev)
		}
	case wire.User:
		s.boundary(r)
		s.prompt(r, string(ev.Text))
	case wire.Retry:
		s.boundaryAfterFlush(r)
	case wire.Notice:
		s.emit(Event{Kind: Notice, Run: r.Run, Note: string(ev.Text)})
	case wire.CallStarted:
		s.callStarted(r, ev)
	case wire.CallUpdated:
		s.callUpdated(r, ev)
	case wire.CallEnded:
		s.callEnded(r, ev)
	case wire.CallSettled:
		s.callSettled(r, ev)
	case wire.CallsCounted:
		r.calls.counted(ev.Call)
	case wire.Result, wire.TurnEnded:
		s.result(r, ev)
	case wire.Resumed:
		r.held = nil
	case wire.Settled:
		s.abandon(r, "")
	case wire.Aborted:
		r.ErrorFromLog = true
		s.abort(r, string(ev.Text))
	}
}

func (s *stream) lineOf(ev *wire.Event) *Line {
	s.original = Line{decode.Value{Source: ev.Input.Name, Line: ev.Line, JSON: ev.Raw, Members: ev.Members}, ev.Agent, ev.HasThinking}
	return &s.original
}

func (s *stream) emit(ev Event) {
	s.event = ev
	s.event.OpenRuns, s.event.Input, s.event.Line = s.open.Len(), s.input, s.line
	if s.input.OnlyRun != 0 && !s.narrow(&s.event) {
		return
	}
	s.stopped = s.stopped || !s.yield(&s.event, nil)
}
