package cli_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/cstream/cstream/cmd/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the golden files and the README's picture")

// views has the arguments of each view, by the name of its golden file.
var views = map[string]string{
	"watch": "", "verbose": "--verbose", "masked": "--redact auto", "text": "text", "final": "text --final", "thinking": "text --thinking",
	"tools": "tools", "changed": "tools --changed", "diff": `diff --where .cwd=="/home/dev/shop"`, "diff-stat": `diff --stat --where .cwd=="/home/dev/shop"`,
	"usage": "usage", "groups": "usage --by day,model", "runs": "runs", "usage-markdown": "usage --format markdown", "usage-csv": "usage --format csv",
	"events-json": "--json", "messages-json": "text --json --thinking", "tools-json": "tools --full", "changed-json": "tools --changed --json",
	"usage-json": "usage --json", "runs-json": "runs --json", "groups-json": "usage --by day,model --json",
}

func read(names ...string) (data []byte) {
	for _, name := range names {
		more, err := os.ReadFile(filepath.Join(os.Getenv("DATA"), name))
		if err != nil {
			panic(err)
		}
		data = append(data, more...)
	}
	return data
}

func sample() []byte {
	return read("demo.ndjson", "logs/monday.ndjson", "cases/text-interleaved-runs.ndjson", "logs/tuesday.ndjson",
		"cases/claude-live-subagent-background.ndjson", "cases/codex-live-coding.ndjson", "cases/truth-background-shell.ndjson", "rough.ndjson")
}

// A fixedWidth is a writer that the command treats as a terminal of the given width.
type fixedWidth struct {
	io.Writer
	width int
}

func (s fixedWidth) Width() int { return s.width }

func envOfViews(stdin io.Reader, stdout io.Writer) *cli.Env {
	return &cli.Env{
		Stdin: stdin, Stdout: stdout, Stderr: io.Discard, Now: time.Now,
		Environ: []string{"TZ=UTC", "CSTREAM_PRICES=" + data("prices.json"), "MY_SECRET=failing test"},
	}
}

func runView(name string, stdin io.Reader, stdout io.Writer, flags ...string) (status int) {
	return cli.Run(envOfViews(stdin, stdout), slices.Concat([]string{"--redact=never"}, strings.Fields(views[name]), flags))
}

// show returns what a view prints on a terminal of the given width. If width is 0, the output is a pipe.
func show(name string, stdin io.Reader, width int, flags ...string) string {
	var out strings.Builder
	var stdout io.Writer = &out
	if width > 0 {
		stdout = fixedWidth{stdout, width}
	}
	runView(name, stdin, stdout, flags...)
	return out.String()
}

func compareWithGolden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(data("golden/"+name), []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want := string(read("golden/" + name)); got != want {
		t.Errorf("%s differs from its golden file; see how with -update and git diff", name)
	}
}

func TestGoldens(t *testing.T) {
	for name := range views {
		compareWithGolden(t, name+".txt", show(name, bytes.NewReader(sample()), 0))
	}
	for name, width := range map[string]int{"watch": 60, "tools": 60, "usage": 80, "runs": 100, "groups": 80, "changed-json": 80} {
		compareWithGolden(t, name+"-terminal.txt", strings.ReplaceAll(show(name, bytes.NewReader(sample()), width, "--color=always"), "\x1b", "␛"))
	}
}

// When the input arrives byte by byte, each line overwrites the buffer of the line before last. This
// test therefore also catches a view that keeps an event's borrowed bytes.
func TestReadBoundariesDoNotMatter(t *testing.T) {
	t.Parallel()
	for name := range views {
		for _, data := range append(cases(t), sample()) {
			whole := show(name, bytes.NewReader(data), 0)
			if got := show(name, iotest.OneByteReader(bytes.NewReader(data)), 0); got != whole {
				t.Errorf("%s, byte by byte:\n%s\nwhole:\n%s", name, got, whole)
			}
		}
	}
}

func TestNoOutputDependsOnWhatTheDecoderSkips(t *testing.T) {
	t.Parallel()
	for _, args := range append(slices.Collect(maps.Values(views)), "report --full", "report --format html", "tools --by tool", "text --fail-if .change") {
		var outputs [2]strings.Builder
		for i := range outputs {
			env := envOfViews(nil, &outputs[i])
			if env.Stderr = env.Stdout; i == 1 {
				env.SkipNothing()
			}
			cli.Run(env, append(strings.Fields(args), data("cases"), data("demo.ndjson")))
		}
		if outputs[0].String() != outputs[1].String() {
			t.Errorf("%q prints something else when nothing is skipped", args)
		}
	}
}

func cases(t testing.TB) (streams [][]byte) {
	names, err := filepath.Glob(data("cases/*.ndjson"))
	if err != nil || len(names) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, name := range names {
		if data := read("cases/" + filepath.Base(name)); len(data) < 30_000 {
			streams = append(streams, data)
		}
	}
	return streams
}

func TestCleanedEventsReadBackAsTheSameStream(t *testing.T) {
	for _, data := range append(cases(t), sample()) {
		cleaned := show("events-json", bytes.NewReader(data), 0)
		for _, name := range []string{"events-json", "final", "tools"} {
			want := show(name, bytes.NewReader(data), 0)
			if got := show(name, strings.NewReader(cleaned), 0); got != want {
				t.Errorf("%s of the stream:\n%s\nof its cleaned events:\n%s", name, want, got)
			}
		}
	}
}

var errFull = errors.New("full")

// A smallDisk fails the one write that takes it past room bytes. Later writes succeed.
type smallDisk struct{ room int }

func (d *smallDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 && d.room+len(p) >= 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestEveryWriteErrorFailsTheCommand(t *testing.T) {
	data := sample()
	for name := range views {
		size := len(show(name, bytes.NewReader(data), 0))
		for _, room := range []int{0, size / 3, size - 1} {
			if status := runView(name, bytes.NewReader(data), &smallDisk{room}); status != 2 {
				t.Errorf("%s, failing after %d bytes: status %d", name, room, status)
			}
		}
	}
}
