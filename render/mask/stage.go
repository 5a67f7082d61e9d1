package mask

import (
	"iter"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// A Stage is a faster Events, which is given one event at a time and lends its copies.
type Stage struct {
	// Wants, if set, chooses the events to copy. The stage learns from the others too.
	Wants func(*dedup.Event) bool
	// MayLackContents, if set, chooses the calls whose copies need no arguments and no result.
	// That spares the stage from holding whole files until a saved run has ended.
	MayLackContents func(*dedup.Call) bool

	masker  *Masker
	waiting queue
	runs    map[*dedup.Run]*stagedRun // those that are open
	streams map[voice]*Stream

	input, maskedInput *wire.Input

	// These are the copies that are lent.
	rest, event dedup.Event
	call        dedup.Call
	message     dedup.Message
	line        dedup.Line
}

type stagedRun struct {
	masked dedup.Run
	masker *Masker
}

// A voice is a run's speech or its thinking.
type voice struct {
	run  *dedup.Run
	kind dedup.Kind
}

// NewStage returns a Stage at the start of a stream.
func (m *Masker) NewStage() *Stage {
	return &Stage{masker: m, runs: map[*dedup.Run]*stagedRun{}, streams: map[voice]*Stream{}}
}

// Add learns from an event, and yields the copies that are ready. They are on loan as from
// dedup.Borrow, and ev is not changed.
func (s *Stage) Add(ev *dedup.Event) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		s.masker.learnEvent(ev)
		switch {
		case ev.Kind != dedup.RunEnded && !s.wants(ev):
		case !ev.Input.IsRegularFile:
			s.mask(ev, ev.Run, yield)
		default:
			s.waiting.add(ev, ev.Call != nil && s.MayLackContents != nil && s.MayLackContents(ev.Call))
			for next := s.waiting.take(); next != nil && s.mask(&next.Event, next.run, yield); {
				next = s.waiting.take()
			}
		}
	}
}

func (s *Stage) wants(ev *dedup.Event) bool { return s.Wants == nil || s.Wants(ev) }

// mask yields the event's copy, after any text that was held back until then. Its run is the
// event's Run as that was at the time.
func (s *Stage) mask(ev *dedup.Event, run *dedup.Run, yield func(*dedup.Event) bool) bool {
	if ev.Kind == dedup.RunEnded {
		defer delete(s.runs, ev.Run)
		if !s.wants(ev) {
			return true
		}
	}
	m, masked := s.masker, &s.event
	if ev.Input != s.input {
		s.input, s.maskedInput = ev.Input, m.input(ev.Input)
	}
	*masked = *ev
	if ev.Run != nil {
		staged := s.runOf(ev, run)
		m, masked.Run = staged.masker, &staged.masked
	}
	masked.Input, masked.Note, masked.Transcript = s.maskedInput, m.String(ev.Note), m.transcript(ev.Transcript, masked.Run)
	if ev.Message != nil {
		s.message, masked.Message = *ev.Message, &s.message
		s.message.Text = []byte(m.String(asString(ev.Message.Text)))
	}
	if ev.Call != nil {
		s.call, masked.Call = ev.Call.Masked(m), &s.call
	}
	if ev.Original != nil {
		s.line, masked.Original = *ev.Original, &s.line
		s.line.JSON, s.line.Members = m.JSON(ev.Original.JSON), nil
	}
	s.rest = dedup.Event{Run: masked.Run, OpenRuns: ev.OpenRuns, Input: masked.Input, Line: ev.Line}
	s.maskSpeech(m, ev, masked)
	return (len(s.rest.Text)+len(s.rest.Thought) == 0 || yield(&s.rest)) && yield(masked)
}

// runOf returns the copy of an event's run, brought up to date.
func (s *Stage) runOf(ev *dedup.Event, run *dedup.Run) *stagedRun {
	staged, known := s.runs[ev.Run]
	if !known {
		staged = &stagedRun{masker: s.masker.in(run)}
		s.runs[ev.Run] = staged
	}
	if !known || changesRun(ev.Kind) {
		staged.masked = staged.masker.copyRun(run, s.maskedInput)
	}
	staged.masked.SessionID, staged.masked.StartedAt, staged.masked.LastAt = run.SessionID, run.StartedAt, run.LastAt
	return staged
}

func changesRun(kind dedup.Kind) bool {
	return kind == dedup.RunStarted || kind == dedup.Prompted || kind == dedup.Concluded || kind == dedup.RunEnded
}

func (s *Stage) maskSpeech(m *Masker, ev, masked *dedup.Event) {
	switch {
	case ev.Kind == dedup.MessageEnded:
		s.rest.Kind, s.rest.Text = dedup.Text, s.end(voice{ev.Run, dedup.Text})
	case ev.Kind == dedup.ThinkingEnded:
		s.rest.Kind, s.rest.Thought = dedup.Thinking, s.end(voice{ev.Run, dedup.Thinking})
	case ev.Revised, ev.Kind == dedup.MessageWithdrawn:
		s.end(voice{ev.Run, dedup.Text}) // the start of a secret is not known for one, so it goes if its message does
	}
	switch ev.Kind {
	case dedup.Text:
		masked.Text = s.stream(m, ev).Add(ev.Text)
	case dedup.Thinking:
		masked.Thought, masked.Original = s.stream(m, ev).Add(ev.Thought), nil
	}
}

func (s *Stage) stream(m *Masker, ev *dedup.Event) *Stream {
	v := voice{ev.Run, ev.Kind}
	stream := s.streams[v]
	if stream == nil {
		stream = m.NewStream()
		s.streams[v] = stream
	}
	return stream
}

// end returns what was held back of a run's text or thinking.
func (s *Stage) end(v voice) []byte {
	stream := s.streams[v]
	if stream == nil {
		return nil
	}
	delete(s.streams, v)
	return stream.End()
}
