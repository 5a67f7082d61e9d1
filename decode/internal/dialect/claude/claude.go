// Package claude reads the stream of Claude Code.
package claude

import (
	"bytes"
	"time"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/rawjson"
)

// Dialect implements dialect.Dialect for Claude Code.
type Dialect struct{}

// Agent describes Claude Code.
func (Dialect) Agent() wire.Agent {
	return wire.Agent{
		Name: "claude", ReportsCost: true, Title: "Claude Code", Programs: []string{"claude"}, InstallFolders: []string{"$HOME/.local/bin"},
		SchemaFlag: "--json-schema", SetupHint: "is it Claude Code, and signed in?",
	}
}

// Opening returns the prefix of a system/init line.
func (Dialect) Opening() string { return `{"type":"system"` }

// Args adds the flags that make the agent print its stream, including text deltas.
func (Dialect) Args(args []string, prompted bool) ([]string, error) {
	return dialect.PrintArgs(args, prompted, "--verbose", "--include-partial-messages")
}

// Settings reads the model, and whether more prompts may come on stdin.
func (Dialect) Settings(args []string) dialect.Settings {
	return dialect.Settings{Model: argv.LastValue(args, "--model"), ReadsStdin: argv.LastValue(args, "--input-format") == "stream-json"}
}

// Owns recognises a line by the fields that Cursor's lines lack, because the two agents use
// mostly the same types of line.
func (Dialect) Owns(line dialect.Line) bool {
	switch string(line.Type) {
	case "stream_event":
		return true
	case "assistant", "user":
		return (line.Get("parent_tool_use_id").Present() || hasToolBlock(line.Get("message").Get("content"))) && !isLookalike(line)
	case "result":
		return (line.Get("modelUsage").Present() || line.Get("total_cost_usd").Present() || line.Get("num_turns").Present()) && !isLookalike(line)
	case "system":
		return ownsSystem(line) && !isLookalike(line)
	}
	return false
}

func ownsSystem(line dialect.Line) bool {
	switch string(line.Get("subtype").Text()) {
	case "init": // Claude Code 1.x has no claude_code_version
		return line.Get("claude_code_version").Present() || line.Get("tools").Present() && line.Get("mcp_servers").Present()
	case "api_retry", "informational", "status":
		return true
	}
	return line.Get("tool_use_id").Present()
}

// isLookalike reports whether a line that resembles Claude Code's stream comes from Amp, from
// Qwen Code, or from one of Claude Code's saved session files.
func isLookalike(line dialect.Line) bool {
	isAmp := bytes.HasPrefix(line.SessionID.Quoted(), []byte("T-"))
	isQwen := line.Get("qwen_code_version").Present()
	isSavedSession := !line.SessionID.Present() && line.Get("sessionId").Present()
	return isAmp || isQwen || isSavedSession
}

func hasToolBlock(content rawjson.Value) bool {
	for block := range content.Elements() {
		if kind := block.Get("type"); kind.Is("tool_use") || kind.Is("tool_result") {
			return true
		}
	}
	return false
}

// Parse adds the events of one line to b.
func (Dialect) Parse(line dialect.Line, b *dialect.Batch) error {
	b.Line.SessionID, b.Line.Time = line.SessionID.Text(), timeOf(line.Get("timestamp"))
	parent := line.Get("parent_tool_use_id").Text()
	switch string(line.Type) {
	case "stream_event":
		parseStreamEvent(line, parent != nil, b)
	case "assistant":
		return parseAssistant(line.Get("message"), parent, b)
	case "user":
		return parseUser(line, parent, b)
	case "result":
		return parseResult(line, b)
	case "system":
		parseSystem(line, b)
	}
	return nil
}

func timeOf(v rawjson.Value) (t time.Time) {
	if v.IsString() && t.UnmarshalText(v.Quoted()) != nil {
		return time.Time{}
	}
	return t
}

func parseSystem(line dialect.Line, b *dialect.Batch) {
	switch string(line.Get("subtype").Text()) {
	case "init":
		ev := b.Add(wire.Init)
		ev.Cwd, ev.Model, ev.MessageID = line.Get("cwd").Text(), line.Get("model").Text(), line.Get("uuid").Text()
	case "api_retry":
		note := b.Join([]byte("retrying, attempt "), line.Get("attempt").JSON())
		if reason := dialect.ErrorMessage(line.Get("error")).Text(); len(reason) > 0 {
			note = b.Join(note, []byte(": "), reason)
		}
		b.Add(wire.Notice).Text = note
	case "task_started":
		if line.Get("is_backgrounded").IsTrue() {
			c := b.AddCall(wire.CallSettled)
			c.ID, c.Status, c.Pending = line.Get("tool_use_id").Text(), wire.Background, true
		}
	case "status":
		if line.Get("status").Is("requesting") {
			b.Add(wire.Other).Cue = cueRequest
		}
	case "informational":
		if line.Get("prevent_continuation").IsTrue() {
			b.Add(wire.Other).Cue = cueRefusedPrompt
		}
	case "task_progress":
		countCalls(line, b)
	case "task_notification":
		countCalls(line, b)
		parseNotification(line, b)
	}
}

// countCalls reads how many calls a task has made. The count matters because the calls of a
// nested subagent, and of a workflow's agents, have no lines of their own.
func countCalls(line dialect.Line, b *dialect.Batch) {
	if n := dialect.Counter(line.Get("usage").Get("tool_uses")).Value; n > 0 {
		c := b.AddCall(wire.CallsCounted)
		c.ID, c.Subcalls = line.Get("tool_use_id").Text(), n
	}
}
