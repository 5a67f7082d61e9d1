// Package dedup tells you what a coding agent did: when each run began and ended, what the agent said,
// and which tools it called. Agents print some text more than once, and print a tool call and its
// result on separate lines. This package yields each piece of text once, and pairs each call with its
// result. It supports Cursor's CLI, Claude Code, Codex, pi and OpenCode.
//
// Start with [Events]. This loop prints the agent's text as it arrives:
//
//	for ev, err := range dedup.Events(decode.NewDecoder(os.Stdin)) {
//		if err != nil {
//			log.Print(err)
//			continue
//		}
//		os.Stdout.Write(ev.Text)
//	}
//
// An event's [Kind] says which of its fields are set. Use [Answers] to get only each run's answer, and
// [Collect] to get each run as one [Transcript]. [Borrow] is a faster form of Events for a caller that
// does not keep the events.
package dedup

import (
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

// Events yields what happens in d's inputs as soon as it is known. It also yields d's errors, and
// an error does not end the loop.
//
// Each event is safe to keep, with everything that it points to. Only its Run keeps changing, until
// the run has ended.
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

// Borrow is a faster Events that allocates nothing for a delta. Each event, and everything that it
// points to except its Run and Input, is valid only until the next iteration. Use Event.Clone to
// keep an event.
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

// OnError passes each error to report, and yields only the events. Use it to pass the result of Events
// or Borrow to a function that takes a sequence without errors, such as Answers or Collect.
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

	input *wire.Input // the input being read; line is the current line in it
	line  int

	// These buffers are reused, so that a stream seldom allocates after its first events.
	event      Event
	original   Line
	message    Message
	scratch    []byte
	fullResult []byte // if set, replaces the result text of the current line
	spareRun   *openRun
	spareCalls []*Call
}

// take turns one of the agent's events into zero or more Events.
func (s *stream) take(ev *wire.Event) {
	s.input, s.line, s.fullResult = ev.Input, ev.Line, nil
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
		r.applyArrival(ev)
		r.countEvent(ev)
		if r.Record != nil && ev.Kind > wire.User { // the stream is past the point where it states a prompt
			s.prompt(r, r.Record.Prompt)
		}
		s.apply(r, ev)
	}
	switch ev.Kind {
	case wire.Thinking, wire.ThinkingEnded:
	case wire.NonJSONLine:
		s.noteNonJSONLine(ev.Raw)
		s.emit(Event{Kind: NonJSONLine, Note: string(ev.Raw)})
	case wire.Untyped:
		s.emit(Event{Kind: Untyped})
	case wire.EndOfInput:
		s.emit(Event{Kind: InputEnded})
	case wire.Error:
		s.emit(Event{Kind: Warning, Run: run, Note: string(ev.Text)})
		fallthrough
	default:
		if ev.Kind == wire.Result && s.fullResult != nil {
			ev.Raw, ev.Members = withResult(ev.Raw, s.fullResult), nil
		}
		if !ev.Partial {
			s.emitOriginal(run, ev)
		}
	}
}

// emitOriginal emits ev's line as an Original, once the line has given its last event. It skips the
// lines that cstream itself is adding to a live stream.
func (s *stream) emitOriginal(run *Run, ev *wire.Event) {
	if ev.More || s.omit.Has(wire.OmitLines) {
		return
	}
	if justAdded := ev.Input.IsRecording && ev.Kind.IsOwn(); !justAdded {
		s.emit(Event{Kind: Original, Run: run, Original: s.lineOf(ev)})
	}
}

// takeVerbatim emits a JSON value as an Original, without interpreting it.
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
			s.takeText(r, ev)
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
	case wire.Spent:
		share := ev.Ending.Shares[0]
		if r.Model == "" {
			r.Model = string(share.Model)
		}
		if share.Total() > 0 {
			r.Usage.Pending = addShare(r.Usage.Pending, share, r.Model)
			s.emit(Event{Kind: Spent, Run: r.Run})
		}
	case wire.Resumed:
		r.interim = nil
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
	if s.input.OnlyRun != 0 && !s.filterOnlyRun(&s.event) {
		return
	}
	s.stopped = s.stopped || !s.yield(&s.event, nil)
}
