package claude_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode/internal/dialect/dialecttest"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/internal/dialect/claude"
)

func TestOwnership(t *testing.T) {
	for _, test := range []struct {
		name, line string
		want       bool
	}{
		{"init", initLine, true},
		{"init of version 1", `{"type":"system","subtype":"init","tools":[],"mcp_servers":[]}`, true},
		{"message", `{"type":"assistant","message":{"content":[]},"parent_tool_use_id":null}`, true},
		{"result", `{"type":"result","subtype":"success","modelUsage":{}}`, true},
		{"message of Cursor", `{"type":"assistant","message":{"content":[]}}`, false},
		{"init of Amp", `{"type":"system","subtype":"init","tools":[],"mcp_servers":[],"session_id":"T-1"}`, false},
		{"init of Qwen Code", `{"type":"system","subtype":"init","tools":[],"mcp_servers":[],"qwen_code_version":"1"}`, false},
		{"saved session", `{"type":"assistant","message":{"content":[]},"parent_tool_use_id":null,"sessionId":"s"}`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			events := new(decode.LineParser).Parse([]byte(test.line))
			got := len(events) > 0 && events[0].Agent != nil && events[0].Agent.Name == "claude"
			if got != test.want {
				t.Errorf("owned = %t, want %t", got, test.want)
			}
		})
	}
}

const initLine = `{"type":"system","subtype":"init","claude_code_version":"2"}`

func toolUse(name, input string) string {
	return `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c","name":"` + name + `","input":` + input + `}]}}`
}

// toolResult returns the line that ends a call. inBlock and inLine are extra JSON members for the
// tool_result block and for the line itself.
func toolResult(inBlock, inLine string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c"` + inBlock + `}]}` + inLine + `}`
}

func TestCallOutcome(t *testing.T) {
	for _, test := range []struct{ name, ending, want string }{
		{"success", toolResult("", `,"tool_use_result":{"stdout":""}`), `shell "ls": ok, exit 0`},
		{"success with no detail", toolResult("", ""), `shell "ls": ok, exit unknown`},
		{"exit code", toolResult(`,"is_error":true,"content":"Exit code 2\noops"`, ""), `shell "ls": failed, exit 2`},
		{"interrupted", toolResult("", `,"tool_use_result":{"interrupted":true}`), `shell "ls": failed, exit unknown`},
		{
			"denied",
			toolResult(`,"is_error":true`, `,"tool_result_meta":[{"id":"c","permission_decision":{"decision":"reject"}}]`),
			`shell "ls": denied, exit unknown`,
		},
		{
			"denied only in the result, as in old versions",
			toolResult(`,"is_error":true`, "") + "\n" + `{"type":"result","subtype":"success","num_turns":1,"permission_denials":[{"tool_use_id":"c"}]}`,
			`shell "ls": denied, exit unknown`,
		},
		{"still in the background", toolResult("", `,"tool_use_result":{"backgroundTaskId":"b"}`), `shell "ls": background, exit unknown`},
		{
			"failed in the background",
			toolResult("", `,"tool_use_result":{"backgroundTaskId":"b"}`) + "\n" +
				`{"type":"system","subtype":"task_notification","tool_use_id":"c","status":"failed","summary":"Background command failed with exit code 3"}`,
			`shell "ls": failed, exit 3`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			calls, _ := dialecttest.Replay(t, initLine, toolUse("Bash", `{"command":"ls"}`), test.ending)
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
	// models returns a modelUsage object for one model, with fixed counts multiplied by n.
	models := func(n int) string {
		return fmt.Sprintf(`{"m":{"inputTokens":%d,"outputTokens":%d,"cacheReadInputTokens":%d,"cacheCreationInputTokens":%d,"costUSD":%d}}`, 10*n, 2*n, 30*n, 4*n, n)
	}
	result := func(members string) string {
		return `{"type":"result","subtype":"success","usage":{"input_tokens":10,"output_tokens":2,` +
			`"cache_read_input_tokens":30,"cache_creation_input_tokens":4},` + members + `}`
	}
	total := func(n int) string { return `"modelUsage":` + models(n) }
	for _, test := range []struct {
		name  string
		lines []string
		want  string // the last run's input, output, cache read and cache write tokens, and its cost
	}{
		{"by model", []string{initLine, result(total(2))}, "20 4 60 8 $2"},
		{"version 1 has no models", []string{initLine, result(`"total_cost_usd":0.5`)}, "10 2 30 4 $0.5"},
		{"a stated share wins", []string{initLine, result(total(5) + `,"model_usage_since_last_result":` + models(2))}, "20 4 60 8 $2"},
		{"the previous total is taken off", []string{initLine, result(total(2)), initLine, result(total(5))}, "30 6 90 12 $3"},
		{"a total that fell counts in full", []string{initLine, result(total(5)), initLine, result(total(2))}, "20 4 60 8 $2"},
		{"a total that includes unseen runs", []string{initLine, result(total(5) + `,"subagent_stats":{"spawned":0}`)}, "10 2 30 4 unknown"},
		{"missing counters", []string{initLine, result(`"modelUsage":{"m":{}}`)}, "malformed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, runs := dialecttest.Replay(t, test.lines...)
			usage, got := runs[len(runs)-1].Usage, "unknown"
			if n := usage.Tokens(); n != nil {
				got = fmt.Sprint(n.Input, n.Output, n.CacheRead, n.CacheWrite, usage.Cost())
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
		{"adds the stream flags", "--model big", true, "-p --output-format stream-json --verbose --include-partial-messages --model big"},
		{"adds no flag twice", "-p --verbose", true, "--output-format stream-json --include-partial-messages -p --verbose"},
		{"refuses a second prompt", "hello", true, ""},
		{"refuses another format", "--output-format json", false, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			args, err := claude.Dialect{}.Args(strings.Fields(test.args), test.prompted)
			if got := strings.Join(args, " "); got != test.want || (err != nil) != (test.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

func TestContentAfterEdit(t *testing.T) {
	const tabbed, plain = `"\tx(1)\n\tx(2)\n"`, `"a\nb\nc\nd\ne\n"`
	hunk := func(start int, lines string) string { return fmt.Sprintf(`{"oldStart":%d,"lines":[%s]}`, start, lines) }
	for _, test := range []struct{ name, before, edit, patch, want string }{
		{"replaces once", tabbed, `"oldString":"x(1)","newString":"y(1)"`, hunk(1, `"-  x(1)","+  y(1)","   x(2)"`), "\ty(1)\n\tx(2)\n"},
		{
			"replaceAll replaces every match", tabbed, `"oldString":"x","newString":"y","replaceAll":true`,
			hunk(1, `"-  x(1)","-  x(2)","+  y(1)","+  y(2)"`), "\ty(1)\n\ty(2)\n",
		},
		{"curly quotes come from the patch", tabbed, `"oldString":"1","newString":"'a'"`, hunk(1, `"-  x(1)","+  x(‘a’)","   x(2)"`), "\tx(‘a’)\n\tx(2)\n"},
		{"a file's first tab", plain, `"oldString":"b","newString":"\tb"`, hunk(2, `"-b","+  b"`), "a\n\tb\nc\nd\ne\n"},
		{
			"one line with a tab and with spaces", tabbed, `"oldString":"x(1)","newString":"y\n  y"`,
			hunk(1, `"-  x(1)","+  y","+  y"`), "\ty\n  y\n\tx(2)\n",
		},
		{"two hunks", plain, `"oldString":"b\nc\nd","newString":"B\nc\nD"`, hunk(2, `"-b","+B"`) + "," + hunk(4, `"-d","+D"`), "a\nB\nc\nD\ne\n"},
		{"the patch does not fit", tabbed, `"oldString":"x(1)","newString":"y(1)"`, hunk(1, `"-  z(1)","+  y(1)"`), "unknown"},
		{"the patch goes past the file's end", plain, `"oldString":"e","newString":"f"`, hunk(5, `"-e","-","+f"`), "unknown"},
		{"the patch changes nothing", plain, `"oldString":"e","newString":"f"`, "", "unknown"},
	} {
		t.Run(test.name, func(t *testing.T) {
			detail := `{"originalFile":` + test.before + `,` + test.edit + `,"structuredPatch":[` + test.patch + `]}`
			calls, _ := dialecttest.Replay(t, initLine, toolUse("Edit", `{"file_path":"a.go"}`), toolResult("", `,"tool_use_result":`+detail))
			if got := calls[0].Contents().After.String(); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
