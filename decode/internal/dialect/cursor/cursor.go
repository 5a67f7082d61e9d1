// Package cursor reads the stream of Cursor's headless CLI.
package cursor

import (
	"strconv"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/jsonwrite"
)

// Dialect implements dialect.Dialect for Cursor's CLI, the default agent.
type Dialect struct{}

// Agent describes Cursor's CLI.
func (Dialect) Agent() wire.Agent {
	return wire.Agent{
		Name: "cursor", Title: "Cursor's CLI", ResultHasAllText: true, HasRunIdentity: true, StatesPrompt: true, TimesItsCalls: true,
		Programs:       []string{"cursor-agent", "agent"}, // "agent" is second, since another vendor uses that name too
		InstallFolders: []string{"$HOME/.local/bin", "$LOCALAPPDATA/cursor-agent"},
		SetupHint:      "is it Cursor's CLI, signed in (agent login), trusted in this folder (-- --trust), and given a model that it knows?",
	}
}

// Opening returns the prefix of a system/init line.
func (Dialect) Opening() string { return `{"type":"system"` }

// Args adds the flags that make the agent print its stream, including text deltas.
func (Dialect) Args(args []string, prompted bool) ([]string, error) {
	return dialect.PrintArgs(args, prompted, "--stream-partial-output")
}

// Settings reads the folder and the model.
func (Dialect) Settings(args []string) dialect.Settings {
	return dialect.Settings{Dir: argv.LastValue(args, "--workspace"), Model: argv.LastValue(args, "--model", "-m")}
}

// Owns recognises a line by its type, or by timestamp_ms if the type is unknown. Claude Code
// uses several of the same types, so its dialect must be asked first.
func (Dialect) Owns(line dialect.Line) bool {
	switch string(line.Type) {
	case "assistant", "thinking", "tool_call", "user", "interaction_query", "retry", "connection", "result":
		return true
	case "system":
		return !line.Get("tools").Present()
	}
	return line.Type != nil && string(line.Type) != "error" && line.Get("timestamp_ms").Present()
}

// RenameTool drops the suffix from a name such as shellToolCall. It returns "" for a name
// without that suffix.
func (Dialect) RenameTool(tool string) string {
	if end := len(tool) - len("ToolCall"); end > 0 && strings.EqualFold(tool[end:], "ToolCall") {
		return tool[:end]
	}
	return ""
}

// Parse adds the events of one line to b.
func (Dialect) Parse(line dialect.Line, b *dialect.Batch) error {
	stamp, subtype := line.Get("timestamp_ms"), line.Get("subtype")
	b.Line.SessionID, b.Line.Time = line.SessionID.Text(), dialect.UnixTime(stamp)
	switch string(line.Type) {
	case "assistant":
		return parseAssistant(line, stamp, b)
	case "thinking":
		return parseThinking(line, subtype.Is("completed"), stamp, b)
	case "tool_call":
		return parseToolCall(line, subtype, b)
	case "user":
		m := readMessage(line.Get("message"), b)
		if m.malformed {
			return wire.ErrShape
		}
		b.AddText(wire.User, m.text)
	case "system":
		if subtype.Is("init") {
			ev := b.Add(wire.Init)
			ev.Cwd, ev.Model = line.Get("cwd").Text(), line.Get("model").Text()
		} else if subtype.Is("task_notification") {
			parseNotification(line, b)
		}
	case "interaction_query":
		parseQuery(line.Get("query"), b)
	case "retry":
		b.Add(wire.Retry)
	case "connection":
		parseConnection(line, subtype.Text(), b)
	case "result":
		return parseResult(line, subtype, b)
	}
	return nil
}

func parseConnection(line dialect.Line, subtype []byte, b *dialect.Batch) {
	if string(subtype) != "reconnecting" && string(subtype) != "reconnected" {
		return
	}
	note := subtype
	attempt := line.Get("attempt")
	if string(subtype) == "reconnecting" && dialect.Number(attempt).Known {
		note = b.Join(subtype, []byte(", attempt "), attempt.JSON())
	}
	b.Add(wire.Notice).Text = note
}

// AppendSpeech appends a message or a piece of a thought as a line of the stream. A message
// always gets a model_call_id, which marks it as whole rather than a delta.
func (Dialect) AppendSpeech(dst []byte, s wire.Speech) []byte {
	if s.IsThought {
		dst = append(dst, `{"type":"thinking","subtype":"delta","text":`...)
		return append(appendEnvelope(jsonwrite.AppendQuoted(dst, s.Text), s), '}')
	}
	dst = append(dst, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":`...)
	dst = append(jsonwrite.AppendQuoted(dst, s.Text), "}]}"...)
	dst = append(appendEnvelope(dst, s), `,"model_call_id":`...)
	return append(jsonwrite.AppendQuoted(dst, s.MessageID), '}')
}

// WithoutThinking returns nil, because a line with thinking holds nothing else.
func (Dialect) WithoutThinking([]byte) []byte { return nil }

func appendEnvelope(dst []byte, s wire.Speech) []byte {
	dst = append(dst, `,"session_id":`...)
	if s.SessionID == "" {
		dst = append(dst, "null"...)
	} else {
		dst = jsonwrite.AppendQuoted(dst, s.SessionID)
	}
	if s.Time.IsZero() {
		return dst
	}
	return strconv.AppendInt(append(dst, `,"timestamp_ms":`...), s.Time.UnixMilli(), 10)
}
