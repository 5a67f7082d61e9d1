package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// A stream builds a test's input in the format of Cursor's CLI. Its clock is in milliseconds.
type stream struct {
	strings.Builder
	session      string
	clock, calls int
}

func quoted(text string) string {
	value, _ := json.Marshal(text)
	return string(value)
}

func (s *stream) line(fields string) *stream {
	fmt.Fprintf(&s.Builder, `{%s,"session_id":%s}`+"\n", fields, quoted(s.session))
	return s
}

func (s *stream) stamped(fields string) *stream {
	return s.line(fmt.Sprintf(`%s,"timestamp_ms":%d`, fields, 1790000000000+int64(s.clock)))
}

func (s *stream) wait(ms int) *stream {
	s.clock += ms
	return s
}

func (s *stream) begin(session, model, prompt string) *stream {
	s.session = session
	s.line(`"type":"system","subtype":"init","cwd":"/srv/orchard","model":` + quoted(model))
	return s.line(`"type":"user","message":{"content":[{"type":"text","text":` + quoted(prompt) + `}]}`)
}

func newStream(prompt string) *stream { return new(stream).begin("s-1", "Composer", prompt) }

func (s *stream) say(text string) *stream {
	return s.stamped(fmt.Sprintf(`"type":"assistant","model_call_id":"m-%d","message":{"content":[{"type":"text","text":%s}]}`, s.Len(), quoted(text)))
}

func (s *stream) think(text string) *stream {
	return s.stamped(`"type":"thinking","subtype":"delta","text":` + quoted(text)).stamped(`"type":"thinking","subtype":"completed"`)
}

// call adds a tool call that takes one second. If result is empty, the call never ends.
func (s *stream) call(tool, args, result string) *stream {
	s.calls++
	const format = `"type":"tool_call","subtype":%q,"call_id":"c%d","tool_call":{%s:{"args":%s%s}}`
	s.stamped(fmt.Sprintf(format, "started", s.calls, quoted(tool+"ToolCall"), args, "")).wait(1000)
	if result == "" {
		return s
	}
	return s.stamped(fmt.Sprintf(format, "completed", s.calls, quoted(tool+"ToolCall"), args, `,"result":`+result))
}

func (s *stream) shell(command, output string, exit int) *stream {
	outcome := "success"
	if exit != 0 {
		outcome = "failure"
	}
	return s.call("shell", `{"command":`+quoted(command)+`}`, fmt.Sprintf(`{%q:{"exitCode":%d,"stdout":%s}}`, outcome, exit, quoted(output)))
}

func (s *stream) edit(path, before, after string) *stream {
	return s.call("edit", `{"path":`+quoted(path)+`}`,
		`{"success":{"beforeFullFileContent":`+quoted(before)+`,"afterFullFileContent":`+quoted(after)+`}}`)
}

func (s *stream) succeed(answer string) *stream {
	return s.say(answer).line(`"type":"result","subtype":"success","duration_ms":2100,"result":"",` +
		`"usage":{"inputTokens":120,"outputTokens":30,"cacheReadTokens":900,"cacheWriteTokens":0}`)
}

func (s *stream) die(reason string) *stream {
	return s.line(`"type":"error","source":"cstream","exit_status":1,"message":` + quoted(reason))
}

func (s *stream) records(t testing.TB) []usage.PricedRun { return read(t, s.String()) }

func read(t testing.TB, lines string) []usage.PricedRun {
	t.Helper()
	events := dedup.OnError(dedup.Borrow(decode.NewDecoder(strings.NewReader(lines))), func(err error) { t.Error(err) })
	return slices.Collect(new(usage.Ledger).Records(dedup.Collect(events, dedup.KeepSteps)))
}

type format func(io.Writer, []usage.PricedRun, Options) error

var formats = map[string]format{"Markdown": Markdown, "HTML": HTML}

func render(t testing.TB, write format, runs []usage.PricedRun, o Options) string {
	t.Helper()
	var b strings.Builder
	err := write(&b, runs, o)
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// has checks that the parts are in page, in that order.
func has(t *testing.T, page string, parts ...string) {
	t.Helper()
	rest := page
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing, or out of order, in:\n%.9000s", part, withoutStyle(page))
		}
		rest = after
	}
}

func lacks(t *testing.T, page string, parts ...string) {
	t.Helper()
	page = withoutStyle(page)
	for _, part := range parts {
		if strings.Contains(page, part) {
			t.Errorf("%q is in:\n%.9000s", part, page)
		}
	}
}

func withoutStyle(page string) string { return strings.Replace(page, pageStyle, "", 1) }
