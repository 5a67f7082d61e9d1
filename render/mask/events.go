package mask

import (
	"iter"
	"slices"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// Learning passes events on, and learns from all that a run reads, writes and
// prints. That takes a pass over every file in the stream.
func (m *Masker) Learning(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		for ev := range events {
			switch {
			case ev.Call != nil:
				m.LearnJSON(ev.Call.Args)
				m.LearnJSON(ev.Call.Result)
			case ev.Kind == dedup.Original:
				m.LearnJSON(ev.Original.JSON)
			case ev.Kind == dedup.Prompted:
				m.Learn(ev.Run.Prompt)
			case ev.Kind == dedup.MessageEnded:
				m.Learn(string(ev.Message.Text))
			}
			if !yield(ev) {
				return
			}
		}
	}
}

// Events passes borrowed events on with their secrets masked, even those that are
// cut across deltas. It masks a Run in place. The JSON of Original lines and of
// records is left to Values.
func (m *Masker) Events(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		s := stage{Masker: m, yield: yield, streams: map[voice]*Stream{}}
		for ev := range events {
			if !s.take(ev) {
				return
			}
		}
	}
}

type stage struct {
	*Masker
	yield   func(*dedup.Event) bool
	streams map[voice]*Stream
	spare   *Stream

	// These are the copies that are passed on.
	event   dedup.Event
	call    dedup.Call
	message dedup.Message
}

// A voice is a run's speech or its thinking.
type voice struct {
	run  *dedup.Run
	kind dedup.Kind
}

func (s *stage) take(ev *dedup.Event) bool {
	switch {
	case ev.Revised, ev.Kind == dedup.MessageEnded, ev.Kind == dedup.MessageWithdrawn:
		if !s.end(ev, dedup.Text) {
			return false
		}
	case ev.Kind == dedup.ThinkingEnded:
		if !s.end(ev, dedup.Thinking) {
			return false
		}
	}
	s.event = *ev
	masked := &s.event
	switch ev.Kind {
	case dedup.Text:
		masked.Text = s.stream(ev).Add(ev.Text)
	case dedup.Thinking:
		masked.Thought, masked.Original = s.stream(ev).Add(ev.Thought), nil
	case dedup.MessageEnded:
		s.message = *ev.Message
		s.message.Text, masked.Message = []byte(s.String(string(ev.Message.Text))), &s.message
	case dedup.CallStarted, dedup.CallUpdated, dedup.CallEnded:
		s.Learn(ev.Call.Command)
		s.call, masked.Call = *ev.Call, &s.call
		s.call.Mask(s.Masker)
	case dedup.Notice, dedup.Warning, dedup.Prose:
		masked.Note = s.String(ev.Note)
	case dedup.RunStarted:
		s.strings(&ev.Run.Model, &ev.Run.Cwd)
	case dedup.Prompted:
		s.strings(&ev.Run.Prompt)
	case dedup.RunEnded:
		s.ending(ev.Run)
	}
	return s.yield(masked)
}

func (s *stage) stream(ev *dedup.Event) *Stream {
	v := voice{ev.Run, ev.Kind}
	stream := s.streams[v]
	if stream == nil {
		stream, s.spare = s.spare, nil
		if stream == nil {
			stream = s.NewStream()
		}
		s.streams[v] = stream
	}
	return stream
}

// end passes on what was held back of a run's text or thinking.
func (s *stage) end(ev *dedup.Event, kind dedup.Kind) bool {
	v := voice{ev.Run, kind}
	stream := s.streams[v]
	if stream == nil {
		return true
	}
	delete(s.streams, v)
	s.spare = stream
	rest := stream.End()
	// The start of a secret is not known for one, so it goes if its message does.
	if len(rest) == 0 || ev.Revised || ev.Kind == dedup.MessageWithdrawn {
		return true
	}
	s.event = dedup.Event{Kind: kind, Run: ev.Run, OpenRuns: ev.OpenRuns, Input: ev.Input, Line: ev.Line, Text: rest}
	if kind == dedup.Thinking {
		s.event.Text, s.event.Thought = nil, rest
	}
	return s.yield(&s.event)
}

func (m *Masker) ending(r *dedup.Run) {
	r.Error, r.Background = m.String(r.Error), m.list(r.Background)
}

func (m *Masker) strings(texts ...*string) {
	for _, text := range texts {
		*text = m.String(*text)
	}
}

func (m *Masker) list(texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		m.strings(&texts[i])
	}
	return texts
}

// Values passes JSON values on with the secrets in their strings masked.
func (m *Masker) Values(values iter.Seq[decode.Value]) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		for v := range values {
			if !yield(decode.Value{Source: v.Source, Line: v.Line, JSON: m.JSON(v.JSON)}) {
				return
			}
		}
	}
}

// Record returns a copy of a run's record with its secrets masked. Its Transcript is
// masked in place.
func (m *Masker) Record(r usage.Record) usage.Record {
	run := *r.Run
	m.Learn(run.Prompt)
	m.strings(&run.Model, &run.Cwd, &run.Prompt)
	m.ending(&run)
	r.Run = &run
	t := r.Transcript
	if t == nil {
		return r
	}
	t.Run, t.Answer, t.Unsure = &run, m.String(t.Answer), m.list(t.Unsure)
	for i := range t.Steps {
		step := &t.Steps[i]
		m.strings(&step.Message, &step.Thought, &step.Note)
		if step.Call != nil {
			step.Call.Mask(m)
		}
	}
	for i := range t.Changes {
		f := &t.Changes[i]
		f.IsMasked = true
		m.strings(&f.Path, &f.Before.Value, &f.After.Value)
	}
	return r
}
