package mask

import (
	"iter"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// A Stage masks events that are given to it one at a time, for callers that run their own loop. It is
// faster than [Masker.Events], because it reuses the copies that it yields. Make one with
// [Masker.NewStage]. A Stage is not safe for concurrent use.
type Stage struct {
	// Wants, if set, reports whether the caller wants a masked copy of an event. The Stage still learns
	// secrets from the events that are not wanted.
	Wants func(*dedup.Event) bool
	// MayLackContents, if set, reports whether the copy of a call may omit the call's arguments and
	// result. This saves memory when the input is a regular file, since a run's events are then buffered
	// until the run ends.
	MayLackContents func(*dedup.Call) bool

	masker  *Masker
	waiting queue
	runs    map[*dedup.Run]*stagedRun // the open runs
	streams map[streamKey]*Stream

	input, maskedInput *wire.Input

	// The copies that Add yields. heldBack carries the text that a Stream releases at its end.
	heldBack, event dedup.Event
	call            dedup.Call
	message         dedup.Message
	line            dedup.Line
}

type stagedRun struct {
	masked dedup.Run
	masker *Masker
}

// A streamKey identifies a run's messages or its thinking.
type streamKey struct {
	run  *dedup.Run
	kind dedup.Kind
}

// NewStage returns a Stage that masks one stream of events with m.
func (m *Masker) NewStage() *Stage {
	return &Stage{masker: m, runs: map[*dedup.Run]*stagedRun{}, streams: map[streamKey]*Stream{}}
}

// Add learns the secrets in an event, and yields the masked copies that are ready. There may be no
// copies or several, since events and text can be held back. Add does nothing until the caller ranges
// over the result. As with [dedup.Borrow], a copy is valid only until the loop moves on. Add does not
// change ev.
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

// mask yields a masked copy of ev, after any held-back text that ev releases. run is the state of
// ev.Run at the time of the event. mask returns false if yield did.
func (s *Stage) mask(ev *dedup.Event, run *dedup.Run, yield func(*dedup.Event) bool) bool {
	if ev.Kind == dedup.RunEnded {
		defer delete(s.runs, ev.Run)
		if !s.wants(ev) {
			return true
		}
	}
	m, masked := s.masker, &s.event
	if ev.Input != s.input {
		s.input, s.maskedInput = ev.Input, m.copyInput(ev.Input)
	}
	*masked = *ev
	if ev.Run != nil {
		staged := s.runOf(ev, run)
		m, masked.Run = staged.masker, &staged.masked
	}
	masked.Input, masked.Note, masked.Transcript = s.maskedInput, m.String(ev.Note), m.copyTranscript(ev.Transcript, masked.Run)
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
	s.heldBack = dedup.Event{Run: masked.Run, OpenRuns: ev.OpenRuns, Input: masked.Input, Line: ev.Line}
	s.maskSpeech(m, ev, masked)
	if len(s.heldBack.Text)+len(s.heldBack.Thought) > 0 && !yield(&s.heldBack) {
		return false
	}
	return yield(masked)
}

// runOf returns the masked copy of an event's run, brought up to date.
func (s *Stage) runOf(ev *dedup.Event, run *dedup.Run) *stagedRun {
	staged, known := s.runs[ev.Run]
	if !known {
		staged = &stagedRun{masker: s.masker.forRun(run)}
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

// maskSpeech passes an event's text or thinking through its Stream, which finds secrets that are
// split across events.
func (s *Stage) maskSpeech(m *Masker, ev, masked *dedup.Event) {
	switch {
	case ev.Kind == dedup.MessageEnded:
		s.heldBack.Kind, s.heldBack.Text = dedup.Text, s.endStream(streamKey{ev.Run, dedup.Text})
	case ev.Kind == dedup.ThinkingEnded:
		s.heldBack.Kind, s.heldBack.Thought = dedup.Thinking, s.endStream(streamKey{ev.Run, dedup.Thinking})
	case ev.Revised, ev.Kind == dedup.MessageWithdrawn:
		// Drop the held-back text. It may be the start of a secret, which cannot be recognized alone.
		s.endStream(streamKey{ev.Run, dedup.Text})
	}
	switch ev.Kind {
	case dedup.Text:
		masked.Text = s.stream(m, ev).Add(ev.Text)
	case dedup.Thinking:
		masked.Thought, masked.Original = s.stream(m, ev).Add(ev.Thought), nil
	}
}

func (s *Stage) stream(m *Masker, ev *dedup.Event) *Stream {
	v := streamKey{ev.Run, ev.Kind}
	stream := s.streams[v]
	if stream == nil {
		stream = m.NewStream()
		s.streams[v] = stream
	}
	return stream
}

// endStream ends a run's text or thinking, and returns what was held back, masked.
func (s *Stage) endStream(v streamKey) []byte {
	stream := s.streams[v]
	if stream == nil {
		return nil
	}
	delete(s.streams, v)
	return stream.End()
}
