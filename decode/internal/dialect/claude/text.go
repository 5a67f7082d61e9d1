package claude

import (
	"bytes"
	"slices"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// parseStreamEvent reads a stream_event line, which --include-partial-messages turns on.
func parseStreamEvent(line dialect.Line, ofSubagent bool, b *dialect.Batch) {
	b.Line.Partial = true
	if ofSubagent {
		return
	}
	event := line.Get("event")
	switch string(event.Get("type").Text()) {
	case "content_block_delta":
		parseDelta(event.Get("delta"), line.Get("uuid"), b)
	case "message_start":
		// An interrupted request is sent again. In old versions, a new message_start is the only sign
		// of that.
		b.Add(wire.Withdrawn)
		parseSpending(event.Get("message"), cueMessageStart, b)
	case "message_delta":
		parseSpending(event, cueMessageDelta, b)
	case "message_stop":
		if !line.Get("abandoned_blocks").IsNull() {
			b.Add(wire.Withdrawn)
		}
	}
}

func parseDelta(v, uuid rawjson.Value, b *dialect.Batch) {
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

// parseAssistant reads whole content blocks. It keeps a subagent's calls, but not its text. It
// also drops the text of a synthetic message, which only repeats the result.
func parseAssistant(message rawjson.Value, parent []byte, b *dialect.Batch) error {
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
			if err := parseToolUse(block, parent, b); err != nil {
				return err
			}
		}
	}
	parseSpending(message, 0, b)
	return nil
}

func isThinking(block rawjson.Value) bool {
	kind := block.Get("type")
	return kind.Is("thinking") || kind.Is("redacted_thinking")
}

// WithoutThinking drops the thinking blocks from a message's content. It returns nil if no other
// blocks remain.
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

// AppendSpeech appends a message as an assistant line. It appends nothing for a thought, because
// the stream already has each thought whole in a line of its own.
func (Dialect) AppendSpeech(dst []byte, s wire.Speech) []byte {
	if s.IsThought {
		return dst
	}
	dst = append(dst, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":`...)
	dst = append(jsonwrite.AppendQuoted(dst, s.Text), `}]},"parent_tool_use_id":null,"session_id":`...)
	return append(jsonwrite.AppendQuoted(dst, s.SessionID), '}')
}
