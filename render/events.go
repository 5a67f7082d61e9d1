package render

import (
	"bytes"
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Events yields Cursor's own events, cleaned: one assistant event for each whole
// message, and thinking only if asked for. They read back as the same stream.
func Events(events iter.Seq[*dedup.Event], thinking bool) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var o object
		for ev := range events {
			goOn := true
			switch wire := ev.Wire; ev.Kind {
			case dedup.Original:
				goOn = wire.Kind == decode.Noise || wire.Kind == decode.EndOfInput || yield(wire.Value())
			case dedup.MessageEnded:
				goOn = ev.Message.Plan || len(bytes.TrimSpace(ev.Message.Text)) == 0 || yield(assistantEvent(&o, ev))
			case dedup.Thinking:
				goOn = !thinking || yield(thinkingEvent(&o, ev))
			}
			if !goOn {
				return
			}
		}
	}
}

// assistantEvent always has a model_call_id, which marks it as a whole message.
func assistantEvent(o *object, ev *dedup.Event) decode.Value {
	o.literal("type", `"assistant"`)
	o.literal("message", `{"role":"assistant","content":[{"type":"text","text":`)
	o.buf = append(appendQuoted(o.buf, ev.Message.Text), "}]}"...)
	o.text("session_id", ev.Run.SessionID)
	if ev.Message.Time.Known {
		o.number("timestamp_ms", ev.Message.Time)
	}
	o.key("model_call_id")
	o.buf = appendQuoted(o.buf, ev.Message.ModelCallID)
	return o.end(ev.Wire.Source, ev.Wire.Line)
}

// thinkingEvent gives thinking from a content block an event of its own.
func thinkingEvent(o *object, ev *dedup.Event) decode.Value {
	if ev.Wire.Kind != decode.Assistant {
		return ev.Wire.Value()
	}
	o.literal("type", `"thinking"`)
	o.literal("subtype", `"delta"`)
	o.text("text", string(ev.Thought))
	o.text("session_id", ev.Run.SessionID)
	return o.end(ev.Wire.Source, ev.Wire.Line)
}
