package cursor

import (
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

func parseAssistant(line dialect.Line, stamp rawjson.Value, b *dialect.Batch) error {
	body := line.Get("message")
	m := readMessage(body, b)
	if m.malformed || !body.Present() {
		return wire.ErrShape
	}
	b.Line.Partial = true
	if len(m.thought) > 0 {
		b.AddText(wire.Thinking, m.thought)
	}
	if id := line.Get("model_call_id").Text(); id != nil {
		b.AddText(wire.Flush, m.text).MessageID = id
		return nil
	}
	ev := b.AddText(wire.MaybeDelta, m.text)
	if !ev.Time.IsZero() {
		b.ExpectMore(m.soleText, stamp)
	}
	return nil
}

func parseThinking(line dialect.Line, completed bool, stamp rawjson.Value, b *dialect.Batch) error {
	text := line.Get("text")
	if !text.IsNull() && !text.IsString() {
		return wire.ErrShape
	}
	if completed {
		b.AddText(wire.ThinkingEnded, text.Quoted())
		return nil
	}
	ev := b.AddText(wire.Thinking, text.Quoted())
	if !ev.Time.IsZero() {
		b.ExpectMore(text, stamp)
	}
	return nil
}

// A message holds the text and thinking from the content blocks of one line.
type message struct {
	text, thought rawjson.Quoted
	soleText      rawjson.Value // the text, if the message is a single text block
	malformed     bool
}

func readMessage(v rawjson.Value, b *dialect.Batch) (m message) {
	content := v
	if v.IsObject() {
		content = v.Get("content")
	}
	if !content.IsArray() {
		return message{text: content.Quoted(), malformed: !content.IsString() && !content.IsNull()}
	}
	// There is nearly always one block, so these arrays keep the lists on the stack.
	var textScratch, thoughtScratch [4][]byte
	texts, thoughts := textScratch[:0], thoughtScratch[:0]
	blocks := 0
	for block := range content.Elements() {
		blocks++
		switch string(block.Get("type").Text()) {
		case "text":
			m.soleText = block.Get("text")
			texts = append(texts, m.soleText.Quoted())
		case "thinking":
			thoughts = append(thoughts, block.Get("thinking").Or(block.Get("text")).Quoted())
		}
	}
	if blocks == 1 && len(texts) == 1 {
		return message{text: texts[0], soleText: m.soleText}
	}
	// The strings are joined before they are unescaped, which repairs a surrogate pair that is
	// split between two blocks.
	return message{text: b.Join(texts...), thought: b.Join(thoughts...)}
}
