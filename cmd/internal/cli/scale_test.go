package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cstream/cstream/bench/gen"
)

func TestMoreCoresChangeNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for i := range 15 {
		stream := gen.Stream(gen.Profiles[i%len(gen.Profiles)], uint64(i/2), 200_000)
		for at := 70_000 * i; i > 0 && at < len(stream); at += 150_000 {
			stream[at] = 1
		}
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".ndjson")), stream, 0o644))
	}
	for _, args := range []string{"text", "tools --json", "runs --json", "-q .type,.call_id.oops", "--verbatim -q del(.type)|length"} {
		on := func(cores string) outcome {
			cmd := command(t, append(strings.Fields(args), dir)...)
			cmd.Env = append(os.Environ(), "GOMAXPROCS="+cores)
			return run(cmd, nil)
		}
		one, four := on("1"), on("4")
		if one != four || one.stdout == "" || !strings.Contains(one.stderr, "line skipped") {
			t.Errorf("%s: status %d and %d; stderr\n%s\nand\n%s", args, one.status, four.status, one.stderr, four.stderr)
		}
	}
}

func TestFloodsAreSummedUp(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ line, args, want string }{
		{`{"type":` + "\n", "text", "skipped 19,900 more damaged lines"},
		{"\x00\x01\n", "text", "skipped 19,999 more damaged lines"},
		{"some prose\n", "text", "lines with no event"},
		{`{"level":1}` + "\n", "text", "ignored 20,000 JSON values"},
		{initLine, "text", "20001 of 20002 runs"},
		{`{"type":"error","message":"no"}` + "\n", "text", "19,900 more error events"},
		{`{"type":"x"}` + "\n", "-q error(1)", "19,903 more values"},
		{strings.Replace(callLine, `"1"`, `""`, 1), "text --fail-if true", "tripped 19,980 more times"},
	} {
		got := onText(initLine+strings.Repeat(c.line, 20_000)+initLine+resultLine, strings.Fields(c.args)...)
		if len(got.stderr) > 70_000 || !strings.Contains(got.stderr, c.want) {
			t.Errorf("%s: %d bytes of stderr, which end %q", c.line, len(got.stderr), got.stderr[max(0, len(got.stderr)-200):])
		}
	}
}

func TestAnAgeGoesByTheClock(t *testing.T) {
	for age, want := range map[string]string{"9d": "3", "240h": "5", "2w": "5"} {
		if got := onText("", "usage", "--total", "-q", ".runs", "--since", age, data("logs")); got.stdout != want+"\n" {
			t.Errorf("--since %s: got %+v, want %s runs", age, got, want)
		}
	}
}
