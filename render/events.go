package render

import (
	"bytes"
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/agents"
	"github.com/cstream/cstream/internal/dialect"
)

// Events yields the agent's own events, cleaned: each message whole and once, and
// thinking only if asked for. They read back as the same stream.
func Events(events iter.Seq[*dedup.Event], thinking bool) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var line []byte
		for ev := range events {
			v := decode.Value{Line: ev.Line}
			switch {
			case ev.Kind == dedup.Thinking && !thinking:
			case ev.Original != nil && ev.Original.HasThinking && !thinking:
				v.JSON = agents.Of(ev.Original.Agent).WithoutThinking(ev.Original.JSON)
			case ev.Original != nil:
				v = ev.Original.Value
			case ev.Kind == dedup.Thinking && len(ev.Thought) > 0 && agents.Of(ev.Run.Agent).AppendThinking != nil:
				line = agents.Of(ev.Run.Agent).AppendThinking(line[:0], dialect.Speech{SessionID: ev.Run.SessionID, Text: ev.Thought})
				v.JSON = line
			case ev.Kind == dedup.MessageEnded && !ev.Message.InOriginal && len(bytes.TrimSpace(ev.Message.Text)) > 0:
				m := ev.Message
				line = agents.Of(ev.Run.Agent).AppendMessage(line[:0], dialect.Speech{SessionID: ev.Run.SessionID, Text: m.Text, Time: m.Time, MessageID: m.ID})
				v.JSON = line
			}
			if v.JSON == nil {
				continue
			}
			v.Source = ev.Input.Name
			if !yield(v) {
				return
			}
		}
	}
}
