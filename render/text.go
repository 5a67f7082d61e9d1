package render

import (
	"bytes"
	"io"
	"iter"
	"unicode"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Text writes what the agent said, as it arrives, with a blank line between
// messages. For the answer alone, pass events through dedup.Answers.
func Text(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	p := newProse(w, o, false)
	for ev := range events {
		if p.take(ev); p.err != nil {
			break
		}
	}
	p.endParagraph()
	return p.err
}

// MessageRecords yields a record for each message that Text would write, and
// with thinking for each thought.
func MessageRecords(events iter.Seq[*dedup.Event], thinking bool) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var o object
		thoughts := map[*dedup.Run][]byte{}
		for ev := range events {
			var text []byte
			switch {
			case ev.Kind == dedup.MessageEnded:
				text = ev.Message.Text
			case ev.Kind == dedup.Thinking && thinking:
				thoughts[ev.Run] = append(thoughts[ev.Run], ev.Thought...)
			case ev.Kind == dedup.ThinkingEnded:
				text = thoughts[ev.Run]
				delete(thoughts, ev.Run)
			}
			if text = bytes.TrimRightFunc(text, unicode.IsSpace); len(text) == 0 {
				continue
			}
			o.text("source", ev.Run.Source)
			o.text("session_id", ev.Run.SessionID)
			o.text("text", string(withoutBlankLines(text)))
			if ev.Kind == dedup.ThinkingEnded {
				o.literal("thinking", "true")
			}
			if !yield(o.end(ev.Wire.Source, ev.Wire.Line)) {
				return
			}
		}
	}
}
