// Package pi reads the stream of "pi --mode json".
package pi

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// Dialect implements dialect.Dialect for pi.
type Dialect struct{}

// Agent describes pi.
func (Dialect) Agent() wire.Agent {
	return wire.Agent{
		Name: "pi", Title: "pi", Programs: []string{"pi"}, OneAtATime: true, HasRunIdentity: true, ReportsCost: true,
		SetupHint: "is it pi, with a key for its model's provider?",
	}
}

// Opening returns the prefix of the session's header.
func (Dialect) Opening() string { return `{"type":"session",` }

// Args adds "--mode json", unless it is already there. pi needs no flag to read its prompt from stdin.
func (Dialect) Args(args []string, _ bool) ([]string, error) {
	switch argv.LastValue(args, "--mode") {
	case "":
		return slices.Concat([]string{"--mode", "json"}, args), nil
	case "json":
		return args, nil
	}
	return nil, errors.New("cstream needs pi's --mode json; leave out --mode")
}

// Settings reads the model.
func (Dialect) Settings(args []string) dialect.Settings {
	return dialect.Settings{Model: argv.LastValue(args, "--model")}
}

// Owns recognises a line by its type.
func (Dialect) Owns(line dialect.Line) bool {
	switch string(line.Type) {
	case "agent_start", "agent_end", "agent_settled", "turn_start", "turn_end", "message_start", "message_update", "message_end",
		"tool_execution_start", "tool_execution_update", "tool_execution_end", "auto_retry_start", "compaction_end":
		return true
	case "session":
		return line.Get("id").IsString() && line.Get("cwd").IsString()
	}
	return false
}

// Parse adds the events of one line to b.
func (Dialect) Parse(line dialect.Line, b *dialect.Batch) error {
	switch string(line.Type) {
	case "session": // the timestamp is ignored, since a resumed session repeats its original timestamp
		b.Line.SessionID = line.Get("id").Text()
		b.Add(wire.Init).Cwd = line.Get("cwd").Text()
	case "agent_start":
		b.Add(wire.Resumed)
	case "message_start", "turn_end", "tool_execution_update": // these lines only duplicate parts of other lines
		b.Line.Partial = true
	case "message_update":
		parseUpdate(line.Get("assistantMessageEvent"), b)
	case "message_end":
		return parseMessage(line.Get("message"), b)
	case "tool_execution_start", "tool_execution_end":
		return parseCall(line, b)
	case "auto_retry_start":
		b.Add(wire.Notice).Text = b.Join([]byte("retrying, attempt "), line.Get("attempt").JSON(), []byte(": "), line.Get("errorMessage").Text())
	case "compaction_end":
		parseUsage(line.Get("result"), b)
	case "agent_end":
		b.Line.HasThinking = true // the line repeats every message, thoughts included
		ev := b.AddResult()
		if willRetry := line.Get("willRetry"); willRetry.Present() { // versions that print willRetry also print agent_settled later
			ev.Kind, ev.Ending.Outstanding = wire.TurnEnded, willRetry.IsTrue()
		} else {
			ev.Cue = cueOldEnd
		}
	case "agent_settled":
		b.AddResult().Ending.Failed = line.Get("aborted").IsTrue()
	}
	return nil
}

func parseUpdate(update rawjson.Value, b *dialect.Batch) {
	b.Line.Partial = true
	switch string(update.Get("type").Text()) {
	case "text_delta":
		b.AddText(wire.Delta, update.Get("delta").Quoted())
	case "thinking_delta":
		b.AddText(wire.Thinking, update.Get("delta").Quoted())
	}
}

func parseMessage(message rawjson.Value, b *dialect.Batch) error {
	if !message.IsObject() {
		return wire.ErrShape
	}
	content, role := message.Get("content"), message.Get("role")
	if b.Line.Time = dialect.UnixTime(message.Get("timestamp")); !b.Line.Time.IsZero() && role.Is("assistant") {
		b.Line.Time = b.Line.Time.Add(dialect.Duration(message.Get("durationMs")).Value)
	}
	if role.Is("user") {
		b.Add(wire.User).Text = b.ContentText(content)
	}
	if !role.Is("assistant") {
		return nil
	}
	for block := range content.Elements() {
		if block.Get("type").Is("thinking") {
			b.Line.HasThinking = true
			b.AddText(wire.Thought, block.Get("thinking").Quoted())
		}
	}
	reason := message.Get("stopReason")
	if reason.Is("error") || reason.Is("aborted") {
		b.Add(wire.Withdrawn)
	} else if !b.Omit.Has(wire.OmitText) {
		b.Add(wire.Message).Text = b.ContentText(content)
	}
	parseUsage(message, b)
	outcome := b.Add(wire.Other)
	outcome.Cue, outcome.StopReason = cueOutcome, message.Get("errorMessage").Text()
	if len(outcome.StopReason) == 0 && !reason.Is("stop") {
		outcome.StopReason = b.Join([]byte("it stopped without a complete answer; the reason was "), reason.JSON())
	}
	return nil
}

// parseUsage adds the tokens and cost of one request. pi's count of output tokens includes reasoning.
func parseUsage(request rawjson.Value, b *dialect.Batch) {
	usage := request.Get("usage")
	if tokens, isValid := dialect.Counters(usage.Get("input"), usage.Get("output"), usage.Get("cacheRead"), usage.Get("cacheWrite")); isValid {
		tokens.Reasoning = dialect.Counter(usage.Get("reasoning"))
		b.AddSpent(wire.Share{Model: request.Get("model").Text(), Tokens: tokens, Cost: dialect.CostUnlessZero(usage.Get("cost").Get("total"))})
	}
}

// WithoutThinking drops the thinking blocks of a message, and the repeated messages of an agent_end.
func (Dialect) WithoutThinking(line []byte) []byte {
	v := new(rawjson.Tree).Parse(line)
	list := v.Get("message").Get("content")
	var kept []string
	for block := range list.Elements() {
		if !block.Get("type").Is("thinking") {
			kept = append(kept, string(block.JSON()))
		}
	}
	if list = list.Or(v.Get("messages")); !list.IsArray() {
		return line
	}
	return bytes.Replace(line, list.JSON(), []byte("["+strings.Join(kept, ",")+"]"), 1)
}

// AppendSpeech appends a truncated message as a message_end line. It appends nothing for a thought,
// because the stream's own message_end line holds the whole thought.
func (Dialect) AppendSpeech(dst []byte, s wire.Speech) []byte {
	if s.IsThought {
		return dst
	}
	dst = append(dst, `{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":`...)
	return append(jsonwrite.AppendQuoted(dst, s.Text), "}]}}"...)
}
