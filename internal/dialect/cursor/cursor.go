// Package cursor reads the stream of Cursor's headless CLI.
package cursor

import (
	"strconv"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/emit"
)

// Dialect is the default. Claude Code has lines in the same shapes, and is asked first.
var Dialect = &dialect.Dialect{
	Agent:          wire.Agent{Name: "cursor", Title: "Cursor's CLI", ResultHasAllText: true, HasRunIdentity: true, StatesPrompt: true},
	Opening:        `{"type":"system"`,
	Owns:           owns,
	Renames:        renames,
	Parse:          parse,
	Inspect:        inspect,
	AppendMessage:  appendMessage,
	AppendThinking: appendThinking,
	Launch: dialect.Launch{
		Programs: []string{"cursor-agent", "agent"}, // another vendor installs an agent too
		Folders:  []string{"$HOME/.local/bin", "$LOCALAPPDATA/cursor-agent"},
		Args: func(args []string, prompted bool) ([]string, error) {
			return dialect.PrintArgs(args, prompted, "--stream-partial-output")
		},
		Settings: func(args []string) dialect.Settings {
			return dialect.Settings{Dir: dialect.LastValue(args, "--workspace"), Model: dialect.LastValue(args, "--model", "-m")}
		},
		Hint: "is it Cursor's CLI, signed in (agent login), trusted in this folder (-- --trust), and given a model that it knows?",
	},
}

func owns(line dialect.Line) bool {
	switch string(line.Type) {
	case "assistant", "thinking", "tool_call", "user", "interaction_query", "retry", "connection", "result":
		return true
	case "system":
		return !line.Get("tools").Present()
	}
	return line.Type != nil && string(line.Type) != "error" && line.Get("timestamp_ms").Present()
}

func renames(tool string) string {
	if name, found := strings.CutSuffix(tool, "ToolCall"); found {
		return name
	}
	return ""
}

func parse(line dialect.Line, b *dialect.Batch) error {
	stamp, subtype := line.Get("timestamp_ms"), line.Get("subtype")
	b.Line.SessionID, b.Line.Time = line.SessionID.Text(), dialect.UnixTime(stamp)
	switch string(line.Type) {
	case "assistant":
		return assistant(line, stamp, b)
	case "thinking":
		return thinking(line, subtype.Is("completed"), stamp, b)
	case "tool_call":
		return toolEvent(line, subtype, b)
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
		}
	case "interaction_query":
		query(line.Get("query"), b)
	case "retry":
		b.Add(wire.Retry)
	case "connection":
		connection(line, subtype.Text(), b)
	case "result":
		return result(line, subtype, b)
	}
	return nil
}

func connection(line dialect.Line, subtype []byte, b *dialect.Batch) {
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

// appendMessage always writes a model_call_id, which marks a whole message.
func appendMessage(dst []byte, s dialect.Speech) []byte {
	dst = append(dst, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":`...)
	dst = append(emit.AppendQuoted(dst, s.Text), "}]}"...)
	dst = append(appendEnvelope(dst, s), `,"model_call_id":`...)
	return append(emit.AppendQuoted(dst, s.MessageID), '}')
}

func appendThinking(dst []byte, s dialect.Speech) []byte {
	dst = append(dst, `{"type":"thinking","subtype":"delta","text":`...)
	return append(appendEnvelope(emit.AppendQuoted(dst, s.Text), s), '}')
}

func appendEnvelope(dst []byte, s dialect.Speech) []byte {
	dst = append(dst, `,"session_id":`...)
	if s.SessionID == "" {
		dst = append(dst, "null"...)
	} else {
		dst = emit.AppendQuoted(dst, s.SessionID)
	}
	if s.Time.IsZero() {
		return dst
	}
	return strconv.AppendInt(append(dst, `,"timestamp_ms":`...), s.Time.UnixMilli(), 10)
}
