package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cstream/cstream/bench/gen"
)

func saved(t *testing.T, stream string) string {
	name := filepath.Join(t.TempDir(), "run.ndjson")
	must(0, os.WriteFile(name, []byte(stream), 0o600))
	return name
}

func TestALogOfAFolderHasItsFilesInTurn(t *testing.T) {
	t.Parallel()
	dir, log, want := t.TempDir(), filepath.Join(t.TempDir(), "log"), ""
	for i := range 12 {
		stream := gen.Stream(gen.Mixed, uint64(i), 400<<10)
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.ndjson", i)), stream, 0o600))
		want += string(stream)
	}
	if got := onText("", "usage", "--total", "--log", log, dir); got.status != 0 || string(must(os.ReadFile(log))) != want {
		t.Errorf("the log differs from the files; got %+v", got)
	}
}

// The masker buffers a file's events until their run has ended, but passes a pipe's events on at once.
// The output must be the same either way.
func TestAFileShowsWhatAPipeDoes(t *testing.T) {
	t.Parallel()
	call := func(session, tool, args string) string {
		return fmt.Sprintf(`{"type":"tool_call","subtype":"completed","tool_call":{"%sToolCall":{"args":%s,"result":{"success":{}}}},"session_id":%q}`+"\n", tool, args, session)
	}
	end := func(session string) string {
		return fmt.Sprintf(`{"type":"result","subtype":"success","session_id":%q}`+"\n", session)
	}
	const start = `{"type":"system","subtype":"init","session_id":"a"}` + "\n"
	stream := start + strings.Repeat(call("a", "shell", `{"command":"first"}`), 9) + strings.Replace(start, `"a"`, `"b"`, 1) +
		call("b", "updateTodos", `{"todos":[{"content":"prune"}]}`) + end("a") + call("b", "shell", `{"command":"last"}`) + end("b")
	for _, view := range [][]string{{}, {"tools"}} {
		piped, got := onText(stream, view...), onText("", append(view, saved(t, stream))...)
		if got != piped || !strings.Contains(got.stdout, "prune") {
			t.Errorf("%v: got %+v, and from a pipe %+v", view, got, piped)
		}
	}
}

func TestAQuerySeesEachThoughtOfARow(t *testing.T) {
	t.Parallel()
	var stream string
	for _, text := range []string{"a", "b", "c"} {
		stream += `{"type":"thinking","subtype":"delta","text":"` + text + `","timestamp_ms":1790000000000}` + "\n"
	}
	if got := onText(stream, "--verbatim", "-q", ".text"); got.stdout != "a\nb\nc\n" {
		t.Errorf("got %+v", got)
	}
}

func TestCodexsScriptIsUnquoted(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{`/bin/bash -lc 'ls -l'`: "ls -l", `/bin/zsh -lc 'echo '"'"'a b'"'"''`: "echo 'a b'", `/bin/bash -lc 'a' 'b'`: `/bin/bash -lc 'a' 'b'`} {
		line := fmt.Sprintf(`{"type":"item.completed","item":{"id":"1","type":"command_execution","command":%q}}`, command)
		if got := onText(`{"type":"turn.started"}`+"\n"+line, "tools", "-q", ".command"); got.stdout != want+"\n" {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}
