package gen

import (
	"fmt"
	"strings"
)

func (w *writer) cursor(r *run) {
	session, start := `"session_id":"`+r.session+`"`, w.now
	stamp := func() string { return fmt.Sprintf(`,"timestamp_ms":%d}`, w.tick()) }
	message := func(role, text string) string {
		return `{"type":"` + role + `","message":{"role":"` + role + `","content":[{"type":"text","text":` + quote(text) + `}]},` + session
	}
	w.line(`{"type":"system","subtype":"init","apiKeySource":"env","cwd":"`, cwd, `",`, session, `,"model":"`, r.model, `","permissionMode":"default"}`)
	w.line(message("user", r.prompt), "}")
	var all strings.Builder
	for _, t := range r.turns {
		for _, delta := range t.thought {
			w.line(`{"type":"thinking","subtype":"delta","text":`, quote(delta), ",", session, stamp())
		}
		w.line(`{"type":"thinking","subtype":"completed",`, session, stamp())
		for _, delta := range t.message {
			if r.deltas {
				w.line(message("assistant", delta), stamp())
			}
		}
		text := strings.Join(t.message, "")
		all.WriteString(text)
		if t.calls == nil {
			w.line(message("assistant", text), "}")
			break
		}
		modelCall := `,"model_call_id":"` + w.id() + `"`
		w.line(message("assistant", text), modelCall, stamp())
		w.cursorCalls(t.calls, func() string { return modelCall + "," + session + stamp() })
	}
	w.line(fmt.Sprintf(`{"type":"result","subtype":"success","duration_ms":%d,"duration_api_ms":%[1]d,"is_error":false,"result":%s,`+
		`%s,"request_id":"%s","usage":{"inputTokens":%d,"outputTokens":%d,"cacheReadTokens":%d,"cacheWriteTokens":%d}}`,
		w.now-start, quote(all.String()), session, w.id(), r.input, r.output, r.cacheRead, r.cacheWrite))
}

// cursorCalls starts all the calls together, and completes them in reverse order.
func (w *writer) cursorCalls(calls []call, end func() string) {
	startedAt := w.now
	event := func(subtype string, c call, result, completedAt string) {
		id := quote("call-" + c.id + "\nfc_" + c.id)
		w.line(fmt.Sprintf(`{"type":"tool_call","subtype":"%s","call_id":%s,"tool_call":{"%sToolCall":{"args":%s%s},`+
			`"hookAdditionalContexts":[],"toolCallId":%[2]s,"startedAtMs":"%[6]d"%s}`, subtype, id, c.tool, cursorArgs(c), result, startedAt, completedAt), end())
	}
	for _, c := range calls {
		event("started", c, "", "")
	}
	for i := len(calls) - 1; i >= 0; i-- {
		w.now += w.Int64N(2000)
		event("completed", calls[i], `,"result":`+cursorResult(calls[i]), fmt.Sprintf(`,"completedAtMs":"%d"`, w.now))
	}
}

func cursorArgs(c call) string {
	switch c.tool {
	case "read":
		return `{"path":"` + c.path + `"}`
	case "edit":
		return `{"path":"` + c.path + `","streamContent":` + quote(c.added) + `}`
	case "grep":
		return `{"pattern":"func ` + c.name + `","path":"` + cwd + `","caseInsensitive":false,"multiline":false}`
	}
	var parsed []string
	for _, command := range c.commands {
		args := strings.Join(strings.Fields(command)[1:], `"},{"type":"word","value":"`)
		parsed = append(parsed, `{"name":"go","args":[{"type":"word","value":"`+args+`"}],"fullText":"`+command+`"}`)
	}
	return `{"command":"` + c.command() + `","workingDirectory":"","timeout":30000,"simpleCommands":["go"],"hasInputRedirect":false,"hasOutputRedirect":false,` +
		`"parsingResult":{"parsingFailed":false,"executableCommands":[` + strings.Join(parsed, ",") + `],"hasRedirects":false,"hasCommandSubstitution":false},` +
		`"fileOutputThresholdBytes":"40000","isBackground":false,"skipApproval":false,"timeoutBehavior":"TIMEOUT_BEHAVIOR_BACKGROUND","description":"Run the tests"}`
}

func cursorResult(c call) string {
	switch c.tool {
	case "read":
		return fmt.Sprintf(`{"success":{"content":%s,"isEmpty":false,"exceededLimit":false,"totalLines":%d,"fileSize":%d,"path":"%s",`+
			`"readRange":{"startLine":1,"endLine":%[2]d},"relatedCursorRules":[]}}`, quote(c.file), strings.Count(c.file, "\n"), len(c.file), c.path)
	case "edit":
		diff := "--- a/" + c.path + "\n+++ b/" + c.path + "\n@@ -1 +1,9 @@\n+" + strings.ReplaceAll(c.added, "\n", "\n+")
		return fmt.Sprintf(`{"success":{"path":"%s","linesAdded":%d,"linesRemoved":0,"diffString":%s,"beforeFullFileContent":%s,"afterFullFileContent":%s}}`,
			c.path, strings.Count(c.added, "\n"), quote(diff), quote(c.file), quote(c.added+c.file))
	case "grep":
		var matches []string
		for line := range strings.Lines(c.output) {
			matches = append(matches, `{"lineNumber":12,"content":`+quote(strings.TrimSpace(line))+`,"contentTruncated":false,"isContextLine":false}`)
		}
		return `{"success":{"outputMode":"content","workspaceResults":{"` + cwd + `":{"content":{"matches":[{"file":"` + c.path + `","matches":[` +
			strings.Join(matches, ",") + `]}]}}}}}`
	}
	return fmt.Sprintf(`{"%s":{"command":"%s","exitCode":%d,"signal":"","stdout":%s,"stderr":"","executionTime":1200},"isBackground":false}`,
		[]string{"success", "failure"}[c.exitCode], c.command(), c.exitCode, quote(c.output))
}
