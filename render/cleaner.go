package render

import (
	"bytes"
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// Events yields the JSON lines of the agent's own stream, cleaned so that each message appears once and
// whole rather than as deltas. Use it to save a stream without its repeats, or as the input of a jq
// query. Thinking is included only if thinking is set. Decoding the result gives the same runs as the
// original stream.
//
// Each value's JSON is valid only until the loop moves on.
func Events(events iter.Seq[*dedup.Event], thinking bool) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		cleaner := Cleaner{Thinking: thinking}
		for ev := range events {
			if v, ok := cleaner.Line(ev); ok && !yield(v) {
				return
			}
		}
	}
}

// A Cleaner does what [Events] does, one event at a time. The zero value is ready to use.
type Cleaner struct {
	Thinking bool // keep the thinking
	line     []byte
}

// Line returns the line of the cleaned stream for an event. ok is false if the event has no line. The
// line is valid until the next call.
func (c *Cleaner) Line(ev *dedup.Event) (v decode.Value, ok bool) {
	switch m := ev.Message; {
	case ev.Kind == dedup.Thinking && !c.Thinking:
	case ev.Original != nil && ev.Original.HasThinking && !c.Thinking:
		v.JSON = ev.Original.Agent.Format.WithoutThinking(ev.Original.JSON)
	case ev.Original != nil:
		return ev.Original.Value, true
	case ev.Kind == dedup.Thinking && len(ev.Thought) > 0:
		c.line = ev.Run.Agent.Format.AppendSpeech(c.line[:0], wire.Speech{SessionID: ev.Run.SessionID, Text: ev.Thought, IsThought: true})
		v.JSON = c.line
	case ev.Kind == dedup.MessageEnded && !m.InOriginal && len(bytes.TrimSpace(m.Text)) > 0:
		c.line = ev.Run.Agent.Format.AppendSpeech(c.line[:0], wire.Speech{SessionID: ev.Run.SessionID, Text: m.Text, Time: m.Time, MessageID: m.ID})
		v.JSON = c.line
	}
	v.Source, v.Line = ev.Input.Name, ev.Line
	return v, len(v.JSON) > 0
}
