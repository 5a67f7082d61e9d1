package dedup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cstream/cstream/dedup"
)

const claudeInit = `{"type":"system","subtype":"init","cwd":"/w","model":"m","claude_code_version":"2"}`

func claudeDelta(text string) string {
	return `{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":"` + text + `"}},"uuid":"u"}`
}

func claudeText(text string) string { return assistant(text, `,"parent_tool_use_id":null`) }

func claudeResult(text, more string) string {
	return `{"type":"result","subtype":"success","result":"` + text + `","modelUsage":{}` + more + `}`
}

func toolUse(id, name, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, name, input)
}

func toolResult(fields, detail string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"%s}]},"tool_use_result":%s}`, fields, detail)
}

func notification(status string) string {
	return `{"type":"system","subtype":"task_notification","tool_use_id":"1","status":"` + status + `"}`
}

// at adds a timestamp to a line, under the given key. Only the seconds of the timestamp vary.
func at(key string, second int, line string) string {
	return fmt.Sprintf(`{%q:"2026-10-01T12:00:%02dZ",%s`, key, second, line[1:])
}

func item(fields string) string { return `{"type":"item.completed","item":{"id":"1",` + fields + `}}` }

func TestTheStoriesOfOtherAgents(t *testing.T) {
	serve, launched := toolUse("1", "Bash", `{"command":"serve"}`), toolResult("", `{"backgroundTaskId":"b"}`)
	thread := func(id string) string { return `{"type":"thread.started","thread_id":"` + id + `"}` }
	said, completed := item(`"type":"agent_message","text":"a"`), `{"type":"turn.completed"}`
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a task that never ends": {
			[]string{claudeInit, serve, launched, claudeText("a"), claudeResult("a", "")}, `"a" (serve background) :success`},
		"a task that is stopped ends the run at once": {
			[]string{claudeInit, serve, launched, claudeResult("", ""), notification("stopped"), claudeInit}, `(serve background) :success :unfinished`},
		"the turn that a task sets off dies": {
			[]string{claudeInit, serve, launched, claudeResult("waiting", ""), notification("failed"), claudeInit}, `(serve failed) :unfinished`},
		"a task ends before its call's result": {
			[]string{claudeInit, serve, notification("failed"), launched, claudeText("a"), claudeResult("a", ""), claudeInit}, `(serve failed) "a" :success :unfinished`},
		"a task that ends while the model is being asked gets a turn of its own": {
			[]string{claudeInit, serve, launched, `{"type":"system","subtype":"status","status":"requesting"}`, notification("completed"), claudeText("a"), claudeResult("a", ""),
				claudeInit, claudeText("b"), claudeResult("b", "")}, `(serve ok) "a" "b" :success`},
		"a task that ends before the model is asked does not": {
			[]string{claudeInit, serve, launched, notification("completed"), `{"type":"system","subtype":"status","status":"requesting"}`, claudeText("a"), claudeResult("a", ""),
				claudeInit}, `(serve ok) "a" :success :unfinished`},
		"a task that only task_started shows": {
			[]string{claudeInit, serve, `{"type":"system","subtype":"task_started","tool_use_id":"1","is_backgrounded":true}`, toolResult("", "null")},
			`(serve background) :unfinished`},
		"cstream stopped a run that waited": {
			[]string{claudeInit, serve, launched, claudeResult("", ""), `{"type":"error","source":"cstream"}`}, `(serve background) :unfinished`},
		"a dead run and its resume": {
			[]string{claudeInit, claudeText("a"), claudeInit, claudeResult("b", "")}, `"a" :unfinished "b" :success`},
		"a subagent's call does not cut a message": {
			[]string{claudeInit, claudeDelta("a"), `{"parent_tool_use_id":"t",` + serve[1:], claudeDelta("b"), claudeText("ab")}, `"ab" (serve unfinished) :unfinished`},
		"structured output is the answer": {
			[]string{claudeInit, claudeText("a"), claudeResult("a", `,"structured_output":{"n": 1}`)}, `"a" "{\"n\":1}" :success`},
		"an old version's error that is no refusal": {
			[]string{claudeInit, serve, toolResult(`,"is_error":true`, "null"), claudeResult("", "")}, `(serve failed) :success`},
		"a thread ends where the next begins": {[]string{thread("x"), thread("y"), said, completed}, `x:unfinished "a" y:success`},
		"a message twice, with no reconnect":  {[]string{thread("x"), said, said}, `"a" "a" x:unfinished`},
		"a status that is new": {
			[]string{thread("x"), item(`"type":"command_execution","command":"ls","status":"paused"`)}, `(ls unknown) x:unfinished`},
		"two agents in one log": {
			[]string{thread("x"), in("s", start), said, in("s", flush("b")), completed, in("s", result("b"))}, `"a" "b" x:success s:success`},
	} {
		if got := story(events(c.lines...)); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTheWaitForATaskIsPartOfTheRun(t *testing.T) {
	const took = `,"duration_ms":100`
	var got []string
	for ev := range events(
		claudeInit, at("timestamp", 0, toolUse("1", "Bash", `{}`)), toolResult("", `{"backgroundTaskId":"b"}`), claudeResult("", took),
		at("written_at", 4, notification("completed")), claudeInit, at("timestamp", 5, claudeText("a")), claudeResult("a", took),
	) {
		switch ev.Kind {
		case dedup.CallEnded:
			got = append(got, ev.Call.Duration.Value.String())
		case dedup.RunEnded:
			got = append(got, ev.Run.Duration.Value.String(), ev.Run.Elapsed().Value.String())
		}
	}
	if strings.Join(got, " ") != "4s 200ms 5s" {
		t.Errorf("the call, the turns and the run took %v", got)
	}
}

func TestClaudesRunningTotals(t *testing.T) {
	turn := func(total, own int, more string) string {
		return claudeInit + "\n" + fmt.Sprintf(`{"type":"result","subtype":"success","usage":{"input_tokens":0,"output_tokens":0,"cache_read_input_tokens":%d,`+
			`"cache_creation_input_tokens":0},"modelUsage":{"m":{"inputTokens":0,"outputTokens":0,"cacheReadInputTokens":%d,"cacheCreationInputTokens":0,"costUSD":%[2]d}}%s}`, own, total, more)
	}
	const alone = `,"subagent_stats":{"spawned":0}`
	for want, turns := range map[string][]string{
		"10 $10, 15 $15": {turn(10, 10, ""), turn(25, 12, "")}, // two runs of one process, so the total carries over
		"10 $10, 12 $12": {turn(10, 10, ""), turn(12, 12, "")}, // a resume in an old version, where the total restarts
		"10 $10, 5 $5":   {turn(10, 10, alone), turn(15, 5, alone)},
		"5 unknown":      {turn(15, 5, alone)}, // a resume in a new version, without the earlier run's log
	} {
		var got []string
		for ev := range events(turns...) {
			if ev.Kind != dedup.RunEnded {
				continue
			}
			got = append(got, fmt.Sprint(ev.Run.Usage.Tokens().Total(), " ", ev.Run.Usage.Cost()))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestClaudesEdits(t *testing.T) {
	for _, c := range []struct{ name, before, from, to, patch, want string }{
		{"tabs are kept", `\ta\n`, "a", "b", `"-  a","+  b"`, "\tb\n"},
		{"a swallowed line", `a\nb\n`, "a", "", `"-a"," b"`, "b\n"},
		{"curled quotes beside tabs", `\t“a”\n`, "“a”", `\"b\"`, `"-  “a”","+  “b”"`, "\t“b”\n"},
		{"no last newline", `a`, "a", "b", `"-a","\\ No newline at end of file","+b","\\ No newline at end of file"`, "b"},
		{"a patch of another file", `a\n`, "a", "b", `"-c","+b"`, "unknown"},
		{"indentation that cannot be told", `\ta\n`, "a", "b", `"-  a","+  c"`, "unknown"},
	} {
		detail := fmt.Sprintf(`{"originalFile":"%s","oldString":"%s","newString":"%s","structuredPatch":[{"oldStart":1,"lines":[%s]}]}`, c.before, c.from, c.to, c.patch)
		edit := ended(t, claudeInit, toolUse("1", "Edit", `{"file_path":"a"}`), toolResult("", detail))
		got := edit.Contents().After
		if !got.Known {
			got.Value = "unknown"
		}
		if got.Value != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got.Value, c.want)
		}
	}
}
