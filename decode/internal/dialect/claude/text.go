package claude

import (
	"bytes"
	"slices"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// streamEvent reads a line of --include-partial-messages.
func streamEvent(line dialect.Line, ofSubagent bool, b *dialect.Batch) {
	b.Line.Partial = true
	if ofSubagent {
		return
	}
	event := line.Get("event")
	switch string(event.Get("type").Text()) {
	case "content_block_delta":
		delta(event.Get("delta"), line.Get("uuid"), b)
	case "message_start": // a request that broke off is made again, and old versions say no more
		b.Add(wire.Withdrawn)
	case "message_stop":
		if !line.Get("abandoned_blocks").IsNull() {
			b.Add(wire.Withdrawn)
		}
	}
}

func delta(v, uuid rawjson.Value, b *dialect.Batch) {
	var text rawjson.Value
	switch string(v.Get("type").Text()) {
	case "text_delta":
		text = v.Get("text")
		b.AddText(wire.Delta, text.Quoted())
	case "thinking_delta":
		text = v.Get("thinking")
		b.AddText(wire.Thinking, text.Quoted())
	default:
		text = v.Get("partial_json")
		b.Add(wire.Other)
	}
	if b.Line.Time.IsZero() {
		b.ExpectMore(text, uuid)
	}
}

// assistant reads whole content blocks. A subagent's calls count, and its text
// does not. A synthetic message only repeats the result.
func assistant(message rawjson.Value, parent []byte, b *dialect.Batch) error {
	content := message.Get("content")
	if !content.IsArray() && !content.IsString() {
		return wire.ErrShape
	}
	speaks := parent == nil && !message.Get("model").Is("<synthetic>")
	if content.IsString() && speaks {
		b.AddText(wire.Block, content.Quoted())
	}
	for block := range content.Elements() {
		b.Line.HasThinking = b.Line.HasThinking || isThinking(block)
	}
	for block := range content.Elements() {
		switch kind, text := block.Get("type"), block.Get("text"); {
		case !kind.IsString(), kind.Is("text") && !text.IsString():
			return wire.ErrShape
		case kind.Is("text") && speaks:
			b.AddText(wire.Block, text.Quoted()).MessageID = message.Get("id").Text()
		case kind.Is("thinking") && speaks:
			b.AddText(wire.Thought, block.Get("thinking").Quoted())
		case kind.Is("tool_use"):
			if err := toolUse(block, parent, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func isThinking(block rawjson.Value) bool {
	kind := block.Get("type")
	return kind.Is("thinking") || kind.Is("redacted_thinking")
}

// WithoutThinking drops the thinking blocks from a message's content.
func (Dialect) WithoutThinking(line []byte) []byte {
	content := new(rawjson.Tree).Parse(line).Get("message").Get("content")
	var kept [][]byte
	for block := range content.Elements() {
		if !isThinking(block) {
			kept = append(kept, block.JSON())
		}
	}
	if kept == nil {
		return nil
	}
	return bytes.Replace(line, content.JSON(), slices.Concat([]byte{'['}, bytes.Join(kept, []byte{','}), []byte{']'}), 1)
}

// AppendSpeech writes no thought, since each also comes whole in a line of its own.
func (Dialect) AppendSpeech(dst []byte, s wire.Speech) []byte {
	if s.IsThought {
		return dst
	}
	dst = append(dst, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":`...)
	dst = append(jsonwrite.AppendQuoted(dst, s.Text), `}]},"parent_tool_use_id":null,"session_id":`...)
	return append(jsonwrite.AppendQuoted(dst, s.SessionID), '}')
}
