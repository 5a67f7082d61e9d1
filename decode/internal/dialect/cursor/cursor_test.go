package cursor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode/internal/dialect/dialecttest"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/internal/dialect/cursor"
)

func TestOwnership(t *testing.T) {
	for _, test := range []struct {
		name, line string
		want       bool
	}{
		{"init", `{"type":"system","subtype":"init","model":"Auto"}`, true},
		{"message", `{"type":"assistant","message":{"content":[{"type":"text","text":"Hi"}]}}`, true},
		{"unknown type with a timestamp", `{"type":"novel","timestamp_ms":1790000000000}`, true},
		{"unknown type without a timestamp", `{"type":"novel"}`, false},
		{"error, which any agent may print", `{"type":"error","message":"no","timestamp_ms":1790000000000}`, false},
		{"result of Claude Code", `{"type":"result","subtype":"success","modelUsage":{}}`, false},
		{"result of Gemini CLI", `{"type":"result","status":"success"}`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			events := new(decode.LineParser).Parse([]byte(test.line))
			got := len(events) > 0 && events[0].Agent != nil && events[0].Agent.Name == "cursor"
			if got != test.want {
				t.Errorf("owned = %t, want %t", got, test.want)
			}
		})
	}
}

const initLine = `{"type":"system","subtype":"init"}`

func TestCallOutcome(t *testing.T) {
	for _, test := range []struct{ name, result, want string }{
		{"success", `{"success":{"exitCode":0}}`, `shell "ls": ok, exit 0`},
		{"failure", `{"failure":{"exitCode":2}}`, `shell "ls": failed, exit 2`},
		{"success with an exit code is a failure", `{"success":{"exitCode":1}}`, `shell "ls": failed, exit 1`},
		{"rejected", `{"rejected":{"reason":"no"}}`, `shell "ls": denied, exit unknown`},
		{"a denial wins over a success", `{"success":{},"permissionDenied":{}}`, `shell "ls": denied, exit unknown`},
		{"an error from a hook is a denial", `{"error":{"error":"Blocked by a hook"}}`, `shell "ls": denied, exit unknown`},
		{"a shell id means that it still runs", `{"success":{"exitCode":0,"shellId":7}}`, `shell "ls": background, exit unknown`},
		{"unknown outcome", `{"novel":{}}`, `shell "ls": unknown, exit unknown`},
	} {
		t.Run(test.name, func(t *testing.T) {
			calls, _ := dialecttest.Replay(t, initLine,
				`{"type":"tool_call","subtype":"started","call_id":"c","tool_call":{"shellToolCall":{"args":{"command":"ls"}}}}`,
				`{"type":"tool_call","subtype":"completed","call_id":"c","tool_call":{"shellToolCall":{"result":`+test.result+`}}}`)
			if len(calls) != 1 {
				t.Fatalf("got %d calls, want 1", len(calls))
			}
			c := calls[0]
			if got := fmt.Sprintf("%s %q: %s, exit %s", c.Tool, c.Target, c.Status, c.ExitCode); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestUsage(t *testing.T) {
	const (
		counters    = `{"inputTokens":100,"outputTokens":5,"cacheReadTokens":60,"cacheWriteTokens":10}`
		inMarch2026 = `{"type":"thinking","subtype":"delta","text":"Hm","timestamp_ms":1773000000000}`
		inJune2026  = `{"type":"thinking","subtype":"delta","text":"Hm","timestamp_ms":1781000000000}`
	)
	result := func(subtype, usage string) string {
		return `{"type":"result","subtype":"` + subtype + `","usage":` + usage + `}`
	}
	for _, test := range []struct {
		name  string
		lines []string
		want  string // the last run's input, output, cache read and cache write tokens
	}{
		{"input excludes the cache", []string{initLine, inJune2026, result("success", counters)}, "100 5 60 10"},
		{"input once included the cache", []string{initLine, inMarch2026, result("success", counters)}, "30 5 60 10"},
		{"a failed run is not counted", []string{initLine, result("error", counters)}, "unknown"},
		{"no usage block", []string{initLine, result("success", "null")}, "unknown"},
		{"missing counters", []string{initLine, result("success", `{"inputTokens":100}`)}, "malformed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, runs := dialecttest.Replay(t, test.lines...)
			usage, got := runs[len(runs)-1].Usage, "unknown"
			if n := usage.Tokens(); n != nil {
				got = fmt.Sprint(n.Input, n.Output, n.CacheRead, n.CacheWrite)
			}
			if usage.Malformed {
				got = "malformed"
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestArgs(t *testing.T) {
	for _, test := range []struct {
		name, args string
		prompted   bool
		want       string // empty if the arguments are refused
	}{
		{"adds the stream flags", "--force", true, "-p --output-format stream-json --stream-partial-output --force"},
		{"adds no flag twice", "--print --output-format=stream-json", true, "--stream-partial-output --print --output-format=stream-json"},
		{"keeps a prompt of the user", "hello", false, "-p --output-format stream-json --stream-partial-output hello"},
		{"refuses a second prompt", "hello", true, ""},
		{"refuses another format", "--output-format text", false, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			args, err := cursor.Dialect{}.Args(strings.Fields(test.args), test.prompted)
			if got := strings.Join(args, " "); got != test.want || (err != nil) != (test.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}
