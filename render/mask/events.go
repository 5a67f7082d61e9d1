package mask

import (
	"iter"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// Events yields a copy of each event with its secrets masked, even those that are cut
// across deltas, and learns from it first. The copies are safe to keep.
func (m *Masker) Events(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		stage := m.NewStage()
		for ev := range events {
			m.LearnEvent(ev)
			for _, masked := range stage.Add(ev) {
				if !yield(masked.Clone()) {
					return
				}
			}
		}
	}
}

// LearnEvent learns from all that a run reads, writes and prints. That takes a pass
// over every file in the stream.
func (m *Masker) LearnEvent(ev *dedup.Event) {
	switch {
	case ev.Call != nil:
		m.LearnJSON(ev.Call.Args())
		m.LearnJSON(ev.Call.Result())
		if ev.Call.Tool == dedup.ChangeTool {
			contents := ev.Call.Contents()
			m.Learn(contents.Before.Value)
			m.Learn(contents.After.Value)
		}
	case ev.Kind == dedup.RunEnded && ev.Run.Record != nil:
		for _, f := range ev.Run.Changes {
			m.Learn(f.Before.Value)
			m.Learn(f.After.Value)
		}
	case ev.Kind == dedup.Original:
		m.LearnJSON(ev.Original.JSON)
	case ev.Kind == dedup.Prompted:
		m.Learn(ev.Run.Prompt)
	case ev.Kind == dedup.MessageEnded:
		m.Learn(string(ev.Message.Text))
	}
}

// A Stage is a faster Events, which is given one event at a time and lends its copies.
type Stage struct {
	masker  *Masker
	runs    map[*dedup.Run]*dedup.Run // the copies of the open runs
	streams map[voice]*Stream
	spare   *Stream

	input, maskedInput *wire.Input

	// These are the copies that are lent.
	out         []*dedup.Event
	rest, event dedup.Event
	call        dedup.Call
	message     dedup.Message
	line        dedup.Line
}

// A voice is a run's speech or its thinking.
type voice struct {
	run  *dedup.Run
	kind dedup.Kind
}

// NewStage returns a Stage at the start of a stream.
func (m *Masker) NewStage() *Stage {
	return &Stage{masker: m, runs: map[*dedup.Run]*dedup.Run{}, streams: map[voice]*Stream{}}
}

// Add returns the event's copy, after any text that was held back until then. They
// are on loan as from dedup.Borrow, and ev is not changed.
func (s *Stage) Add(ev *dedup.Event) []*dedup.Event {
	m, masked := s.masker, &s.event
	if ev.Input != s.input {
		s.input, s.maskedInput = ev.Input, m.input(ev.Input)
	}
	*masked = *ev
	masked.Input, masked.Run, masked.Note = s.maskedInput, s.runOf(ev), m.String(ev.Note)
	masked.Transcript = m.transcript(ev.Transcript, masked.Run)
	s.out = s.out[:0]
	s.maskSpeech(ev, masked)
	if ev.Message != nil {
		s.message, masked.Message = *ev.Message, &s.message
		s.message.Text = []byte(m.String(string(ev.Message.Text)))
	}
	if ev.Call != nil {
		m.Learn(ev.Call.Command)
		s.call, masked.Call = ev.Call.Masked(m), &s.call
	}
	if masked.Original != nil {
		s.line, masked.Original = *ev.Original, &s.line
		s.line.JSON, s.line.Members = m.JSON(ev.Original.JSON), nil
	}
	s.out = append(s.out, masked)
	return s.out
}

// Forget takes the place of Add for a RunEnded event whose copy is not wanted.
func (s *Stage) Forget(run *dedup.Run) { delete(s.runs, run) }

// runOf returns the copy of an event's run, brought up to date.
func (s *Stage) runOf(ev *dedup.Event) *dedup.Run {
	if ev.Run == nil {
		return nil
	}
	run, known := s.runs[ev.Run]
	if !known {
		run = new(dedup.Run)
		s.runs[ev.Run] = run
	}
	if !known || ev.Kind == dedup.Prompted || ev.Kind == dedup.Concluded || ev.Kind == dedup.RunEnded {
		*run = s.masker.run(ev.Run, s.maskedInput)
	}
	run.SessionID, run.StartedAt, run.LastAt = ev.Run.SessionID, ev.Run.StartedAt, ev.Run.LastAt
	if ev.Kind == dedup.RunEnded {
		s.Forget(ev.Run)
	}
	return run
}

func (s *Stage) maskSpeech(ev, masked *dedup.Event) {
	switch {
	case ev.Kind == dedup.MessageEnded:
		s.release(dedup.Event{Kind: dedup.Text, Text: s.end(voice{ev.Run, dedup.Text})})
	case ev.Kind == dedup.ThinkingEnded:
		s.release(dedup.Event{Kind: dedup.Thinking, Thought: s.end(voice{ev.Run, dedup.Thinking})})
	case ev.Revised, ev.Kind == dedup.MessageWithdrawn:
		s.end(voice{ev.Run, dedup.Text}) // the start of a secret is not known for one, so it goes if its message does
	}
	switch ev.Kind {
	case dedup.Text:
		masked.Text = s.stream(ev).Add(ev.Text)
	case dedup.Thinking:
		masked.Thought, masked.Original = s.stream(ev).Add(ev.Thought), nil
	}
}

func (s *Stage) stream(ev *dedup.Event) *Stream {
	v := voice{ev.Run, ev.Kind}
	stream := s.streams[v]
	if stream == nil {
		stream, s.spare = s.spare, nil
		if stream == nil {
			stream = s.masker.NewStream()
		}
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
	s.spare = stream
	return stream.End()
}

// release puts text that was held back before the current event.
func (s *Stage) release(rest dedup.Event) {
	if len(rest.Text)+len(rest.Thought) > 0 {
		rest.Run, rest.OpenRuns, rest.Input, rest.Line = s.event.Run, s.event.OpenRuns, s.event.Input, s.event.Line
		s.rest, s.out = rest, append(s.out, &s.rest)
	}
}
