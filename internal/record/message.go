package record

import (
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// A Speech is a whole message or thought, without the blank lines around it.
type Speech struct {
	Run      *dedup.Run
	Line     int
	Text     string
	Thinking bool
}

// Speeches yields each message that is not blank, and with thinking each thought.
func Speeches(events iter.Seq[*dedup.Event], thinking bool) iter.Seq[Speech] {
	return func(yield func(Speech) bool) {
		thoughts := map[*dedup.Run][]byte{}
		for ev := range events {
			var text []byte
			switch {
			case ev.Kind == dedup.MessageEnded:
				text = dedup.Trim(ev.Message.Text)
			case ev.Kind == dedup.Thinking && thinking:
				thoughts[ev.Run] = append(thoughts[ev.Run], ev.Thought...)
			case ev.Kind == dedup.ThinkingEnded:
				text = dedup.Trim(thoughts[ev.Run])
				delete(thoughts, ev.Run)
			}
			if len(text) > 0 && !yield(Speech{ev.Run, ev.Line, string(text), ev.Kind == dedup.ThinkingEnded}) {
				return
			}
		}
	}
}

// Speech returns the record of `text`.
func (m *Maker) Speech(s Speech) decode.Value {
	m.o.Text("source", s.Run.Input.Name)
	m.o.Text("session_id", s.Run.SessionID)
	m.o.Text("text", s.Text)
	if s.Thinking {
		m.o.Literal("thinking", "true")
	}
	m.o.Text("run", s.Run.ID)
	return m.end(s.Run.Input.Name, s.Line)
}
