package agent

import (
	"strings"
	"testing"
)

func TestEachAgentGetsTheFlagsThatItLacks(t *testing.T) {
	for _, c := range []struct{ prompt, command, want string }{
		{"x", "claude --model a", "-p --output-format stream-json --verbose --include-partial-messages --model a"},
		{"", "/bin/claude --verbose --print Fix", "--output-format stream-json --include-partial-messages --verbose --print Fix"},
		{"x", "claude --output-format json", "refused"},
		{"x", "pi --continue", "--mode json --continue"},
		{"x", "opencode run --continue", "run --format json --thinking --continue"},
		{"x", "codex -s read-only", "exec --json -s read-only -"},
		{"x", "codex -s read-only -i a.png b.png", "exec --json -s read-only -i a.png b.png -- -"},
		{"x", "codex --image=a.png -m a", "exec --json --image=a.png -m a -"},
		{"x", "Codex.CMD resume ID", "exec --json resume ID -"},
		{"x", "codex Fix", "refused"},
		{"", "codex -m a exec Fix", "-m a exec --json Fix"},
		{"", "codex exec --json Fix", "exec --json Fix"},
		{"x", "wrapper --force", "-p --output-format stream-json --stream-partial-output --force"},
		{"", "ssh host claude", "host claude"},
	} {
		words := strings.Fields(c.command)
		args, err := (&Config{Prompt: c.prompt, Program: words[0], Args: words[1:]}).FullArgs()
		got := strings.Join(args, " ")
		if err != nil {
			got = "refused"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.command, got, c.want)
		}
	}
}

func TestArgumentsForABatchFile(t *testing.T) {
	for arg, want := range map[string]string{
		``:             `""`,
		`a&b|c>d^e!f!`: `"a&b|c>d^e!f!"`,
		`say "hi" & x`: `"say ""hi"" & x"`,
		`C:\dir\`:      `"C:\dir\\"`,
		`a\"b`:         `"a\\""b"`,
		`%PATH%`:       `"%%cd:~,%PATH%%cd:~,%"`,
	} {
		got, err := batchCommandLine(`C:\My Tools\agent.cmd`, []string{"-p", arg})
		want = `cmd.exe /d /e:on /v:off /s /c ""C:\My Tools\agent.cmd" "-p" ` + want + `"`
		if got != want || err != nil {
			t.Errorf("%s: got %s (%v), want %s", arg, got, err, want)
		}
	}
	if _, err := batchCommandLine("agent.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line break, which would end the command, was taken")
	}
}
