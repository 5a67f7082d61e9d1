package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode/internal/dialect/dialecttest"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/internal/dialect/codex"
)

func TestOwnership(t *testing.T) {
	for _, test := range []struct {
		name, line string
		want       bool
	}{
		{"start of a thread", `{"type":"thread.started","thread_id":"t"}`, true},
		{"item", `{"type":"item.completed","item":{"type":"agent_message","text":"Hi"}}`, true},
		{"failed turn", `{"type":"turn.failed","error":{"message":"no"}}`, true},
		{"error, which any agent may print", `{"type":"error","message":"no"}`, false},
		{"saved session", `{"type":"session_meta","timestamp":"2026-06-01T00:00:00Z","payload":{}}`, false},
		{"result of Cursor", `{"type":"result","subtype":"success"}`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			events := new(decode.LineParser).Parse([]byte(test.line))
			got := len(events) > 0 && events[0].Agent != nil && events[0].Agent.Name == "codex"
			if got != test.want {
				t.Errorf("owned = %t, want %t", got, test.want)
			}
		})
	}
}

func threadStarted(id string) string { return `{"type":"thread.started","thread_id":"` + id + `"}` }

// command is the start of a command item, up to its outcome.
const command = `"type":"command_execution","command":"/bin/bash -lc 'ls -l'",`

func TestCallOutcome(t *testing.T) {
	for _, test := range []struct{ name, item, want string }{
		{"completed", command + `"status":"completed","exit_code":0`, `shell "ls -l": ok, exit 0`},
		{"completed with an exit code is a failure", command + `"status":"completed","exit_code":2`, `shell "ls -l": failed, exit 2`},
		{"completed with no exit code was abandoned", command + `"status":"completed"`, `shell "ls -l": unfinished, exit unknown`},
		{"declined", command + `"status":"declined"`, `shell "ls -l": denied, exit unknown`},
		{"failed with no code or output is a denial", command + `"status":"failed"`, `shell "ls -l": denied, exit unknown`},
		{"failed with output", command + `"status":"failed","aggregated_output":"oops"`, `shell "ls -l": failed, exit unknown`},
		{
			"PowerShell is unwrapped too",
			`"type":"command_execution","command":"PowerShell.exe -NoProfile -Command dir","status":"completed","exit_code":0`,
			`shell "dir": ok, exit 0`,
		},
		{
			"deleted file",
			`"type":"file_change","changes":[{"path":"a.go","kind":"delete"}],"status":"completed"`,
			`delete "a.go": ok, exit unknown`,
		},
		{
			"an MCP call that lacks approval is a denial",
			`"type":"mcp_tool_call","server":"s","tool":"t","status":"failed","error":{"message":"Approval needed"}`,
			`mcp "s/t": denied, exit unknown`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			calls, _ := dialecttest.Replay(t, threadStarted("a"), `{"type":"item.completed","item":{"id":"c",`+test.item+`}}`)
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
	completed := func(input, cached, output int) string {
		return fmt.Sprintf(`{"type":"turn.completed","usage":{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d}}`, input, cached, output)
	}
	a, b, first := threadStarted("a"), threadStarted("b"), completed(100, 60, 5)
	for _, test := range []struct {
		name  string
		lines []string
		want  string // the last run's input, output, cache read and cache write tokens
	}{
		{"the cache is taken off the input", []string{a, first}, "40 5 60 0"},
		{"a resumed thread counts only what it added", []string{a, first, a, completed(250, 160, 12)}, "50 7 100 0"},
		{"another thread counts in full", []string{a, first, b, completed(250, 160, 12)}, "90 12 160 0"},
		{"a total that fell counts in full", []string{a, first, a, completed(30, 10, 2)}, "20 2 10 0"},
		{"more cache than input", []string{a, completed(10, 60, 5)}, "malformed"},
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
		{"reads the prompt from stdin", "", true, "exec --json -"},
		{"resumes", "resume ID", true, "exec --json resume ID -"},
		{"adds nothing twice", "exec --json -", true, "exec --json -"},
		{"keeps flags before exec", "-m big exec hello", false, "-m big exec --json hello"},
		{"takes a later exec for a value", "--profile exec", true, "exec --json --profile exec -"},
		{"refuses a second prompt", "hello", true, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			args, err := codex.Dialect{}.Args(strings.Fields(test.args), test.prompted)
			if got := strings.Join(args, " "); got != test.want || (err != nil) != (test.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}
