package record

import (
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// SpeechFields are those of a message's record.
var SpeechFields = []string{"source", "session_id", "text", "run"}

// A Speaker makes the records of `text`.
type Speaker struct {
	Thinking bool // a thought has a record too

	m        Maker
	thoughts map[*dedup.Run][]byte
}

// Speech returns the record of the message or thought that an event ends, without the
// blank lines around it. One that is blank has none.
func (s *Speaker) Speech(ev *dedup.Event) (v decode.Value, ok bool) {
	var text []byte
	switch {
	case ev.Kind == dedup.MessageEnded:
		text = dedup.Trim(ev.Message.Text)
	case ev.Kind == dedup.Thinking && s.Thinking:
		if s.thoughts == nil {
			s.thoughts = map[*dedup.Run][]byte{}
		}
		s.thoughts[ev.Run] = append(s.thoughts[ev.Run], ev.Thought...)
	case ev.Kind == dedup.ThinkingEnded:
		text = dedup.Trim(s.thoughts[ev.Run])
		delete(s.thoughts, ev.Run)
	}
	if len(text) == 0 {
		return v, false
	}
	o := &s.m.o
	o.Text("source", ev.Input.Name)
	o.Text("session_id", ev.Run.SessionID)
	o.Text("text", string(text))
	if ev.Kind == dedup.ThinkingEnded {
		o.Literal("thinking", "true")
	}
	o.Text("run", ev.Run.ID)
	return s.m.end(ev.Input.Name, ev.Line), true
}
