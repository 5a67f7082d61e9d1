package agents

import (
	"bytes"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
)

// foreignStream recognises lines of the formats that resemble a supported stream, but that
// cstream refuses to read. It returns a description of the format, or "" for any other line.
func foreignStream(line dialect.Line) string {
	switch kind := string(line.Type); {
	case kind == "init", kind == "result" && line.Get("status").IsString() && !line.Get("subtype").Present():
		return "Gemini CLI's stream"
	case kind == "system" && line.Get("qwen_code_version").Present():
		return "Qwen Code's stream"
	case bytes.HasPrefix(line.SessionID.Quoted(), []byte("T-")):
		return "Amp's stream"
	case line.SessionID.Present():
		return "" // the saved sessions below have no session_id
	case kind != "" && line.Get("payload").IsObject() && line.Get("timestamp").IsString():
		return "a session that Codex saved for itself"
	case strings.Contains(kind, ".") && line.Get("data").IsObject() && line.Get("parentId").Present():
		return "Copilot CLI's stream"
	case kind != "" && line.Get("parentId").Present() && line.Get("id").IsString() && line.Get("timestamp").IsString():
		return "a session that pi saved for itself"
	case kind == "turn_ended", kind == "" && line.Get("role").IsString() && line.Get("message").IsObject():
		return "a chat transcript that Cursor saved for itself"
	case kind != "" && line.Get("sessionId").Present() &&
		(line.Get("message").IsObject() || line.Get("uuid").Present() || line.Get("operation").Present()):
		return "a session transcript that Claude Code saved for itself"
	}
	return ""
}
