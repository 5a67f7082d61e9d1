package record

import (
	"bytes"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/agents"
	"github.com/cstream/cstream/internal/dialect"
)

// A Cleaner gives the agent's own events, with each message whole and once.
type Cleaner struct {
	Thinking bool // is kept
	line     []byte
}

// Line returns what the cleaned stream has for an event, if anything.
func (c *Cleaner) Line(ev *dedup.Event) (v decode.Value, ok bool) {
	switch {
	case ev.Kind == dedup.Thinking && !c.Thinking:
	case ev.Original != nil && ev.Original.HasThinking && !c.Thinking:
		v.JSON = agents.Of(ev.Original.Agent).WithoutThinking(ev.Original.JSON)
	case ev.Original != nil:
		return ev.Original.Value, true
	case ev.Kind == dedup.Thinking && len(ev.Thought) > 0 && agents.Of(ev.Run.Agent).AppendThinking != nil:
		c.line = agents.Of(ev.Run.Agent).AppendThinking(c.line[:0], dialect.Speech{SessionID: ev.Run.SessionID, Text: ev.Thought})
		v.JSON = c.line
	case ev.Kind == dedup.MessageEnded && !ev.Message.InOriginal && len(bytes.TrimSpace(ev.Message.Text)) > 0:
		m := ev.Message
		c.line = agents.Of(ev.Run.Agent).AppendMessage(c.line[:0], dialect.Speech{SessionID: ev.Run.SessionID, Text: m.Text, Time: m.Time, MessageID: m.ID})
		v.JSON = c.line
	}
	v.Source, v.Line = ev.Input.Name, ev.Line
	return v, v.JSON != nil
}
