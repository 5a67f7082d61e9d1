package gen

import (
	"fmt"
	"strings"
	"time"
)

func (w *writer) claude(r *run) {
	const model = "claude-sonnet-5"
	start := w.now
	ids := func() string {
		return `"session_id":"` + r.session + `","parent_tool_use_id":null,"uuid":"` + w.id() + `"`
	}
	end := func() string {
		return ids() + time.UnixMilli(w.tick()).UTC().Format(`,"timestamp":"2006-01-02T15:04:05.000Z"`)
	}
	deltas := func(kind string, deltas []string) {
		for _, delta := range deltas {
			if r.deltas {
				w.line(`{"type":"stream_event","event":{"type":"content_block_delta","index":0,"delta":{"type":"`, kind, `_delta","`, kind, `":`, quote(delta), `}},`, ids(), "}")
			}
		}
	}
	assistant := func(block string) {
		w.line(`{"type":"assistant","message":{"model":"`, model, `","id":"msg_`, w.id(), `","type":"message","role":"assistant","content":[`, block,
			`],"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":3,"cache_creation_input_tokens":310,"cache_read_input_tokens":5100,`,
			`"cache_creation":{"ephemeral_5m_input_tokens":310,"ephemeral_1h_input_tokens":0},"output_tokens":1},"context_management":null},`, end(), "}")
	}
	w.line(`{"type":"system","subtype":"init","cwd":"`, cwd, `","session_id":"`, r.session, `","tools":["`, strings.Join(names, `","`), `"],"mcp_servers":[],"model":"`,
		model, `","permissionMode":"default","slash_commands":["`, strings.Join(names, `","`), `"],"claude_code_version":"2.1.358","uuid":"`, w.id(), `"}`)
	var text string
	for _, t := range r.turns {
		deltas("thinking", t.thought)
		assistant(`{"type":"thinking","thinking":` + quote(strings.Join(t.thought, "")) + `,"signature":"` + strings.Repeat(w.id(), 6) + `"}`)
		deltas("text", t.message)
		text = quote(strings.Join(t.message, ""))
		assistant(`{"type":"text","text":` + text + `}`)
		for _, c := range t.calls {
			name, input, content, detail := claudeCall(c)
			assistant(`{"type":"tool_use","id":"toolu_` + c.id + `","name":"` + name + `","input":` + input + `}`)
			w.line(`{"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_`, c.id, `","type":"tool_result","content":`, quote(content),
				fmt.Sprintf(`,"is_error":%t}]},`, c.exitCode != 0), end(), `,"tool_use_result":`, detail,
				`,"tool_result_meta":[{"id":"toolu_`, c.id, `","permission_decision":{"decision":"accept","source":"config"}}]}`)
		}
	}
	share := fmt.Sprintf(`{"%s":{"inputTokens":%d,"outputTokens":%d,"cacheReadInputTokens":%d,"cacheCreationInputTokens":%d,"costUSD":0.0614,"contextWindow":200000}}`,
		model, r.input, r.output, r.cacheRead, r.cacheWrite)
	w.line(fmt.Sprintf(`{"type":"result","subtype":"success","is_error":false,"duration_ms":%d,"num_turns":%d,"result":%s,"session_id":"%s","total_cost_usd":0.0614,`+
		`"usage":{"input_tokens":%d,"output_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d},"modelUsage":%s,"permission_denials":[],`+
		`"model_usage_since_last_result":%[9]s,"uuid":"%s"}`, w.now-start, len(r.turns), text, r.session, r.input, r.output, r.cacheRead, r.cacheWrite, share, w.id()))
}

func claudeCall(c call) (name, input, content, detail string) {
	switch {
	case c.tool == "read":
		return "Read", `{"file_path":"` + c.path + `"}`, c.file, `{"type":"text","file":{"filePath":"` + c.path + `","content":` + quote(c.file) + `,"startLine":1}}`
	case c.tool == "edit":
		var lines []string
		for line := range strings.Lines(c.added) {
			lines = append(lines, quote("+"+strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
		}
		first, _, _ := strings.Cut(c.file, "\n")
		from, to := quote(first), quote(c.added+first)
		return "Edit", `{"file_path":"` + c.path + `","old_string":` + from + `,"new_string":` + to + `}`, "The file has been updated.",
			`{"filePath":"` + c.path + `","oldString":` + from + `,"newString":` + to + `,"originalFile":` + quote(c.file) +
				`,"structuredPatch":[{"oldStart":1,"newStart":1,"lines":[` + strings.Join(lines, ",") + `]}],"userModified":false,"replaceAll":false}`
	case c.tool == "grep":
		return "Grep", `{"pattern":"func ` + c.name + `","path":"` + cwd + `"}`, c.output, `{"mode":"content","content":` + quote(c.output) + `}`
	case c.exitCode != 0:
		return "Bash", `{"command":"` + c.command() + `"}`, "Exit code 1\n" + c.output, quote("Error: Exit code 1\n" + c.output)
	}
	return "Bash", `{"command":"` + c.command() + `"}`, c.output, `{"stdout":` + quote(c.output) + `,"stderr":"","interrupted":false,"isImage":false}`
}
