package render_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
	"github.com/cstream/cstream/usage"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type (
	stream = iter.Seq[*dedup.Event]
	view   func(io.Writer, stream, render.Options) error
)

func valuesView(values func(stream) iter.Seq[decode.Value]) view {
	return func(w io.Writer, events stream, o render.Options) error {
		p := render.Printer{W: w, Options: o}
		for v := range values(events) {
			if err := p.JSON(v.JSON); err != nil {
				return err
			}
		}
		return nil
	}
}

func runs(events stream) iter.Seq[usage.Record] {
	prices, err := usage.ReadPrices(bytes.NewReader(read("prices.json")))
	if err != nil {
		panic(err)
	}
	return (&usage.Ledger{Prices: prices}).Records(events)
}

func groups(events stream) usage.Report {
	return usage.GroupBy(runs(events), []usage.Key{usage.Day, usage.Model}, nil)
}

var views = map[string]view{
	"watch": render.Watch,
	"text":  render.Text,
	"tools": render.Tools,
	"final": func(w io.Writer, e stream, o render.Options) error { return render.Text(w, dedup.Answers(e), o) },
	"thinking": func(w io.Writer, e stream, o render.Options) error {
		o.Thinking = true
		return render.Text(w, e, o)
	},
	"changed": func(w io.Writer, e stream, o render.Options) error { return render.Changed(w, e, false, o) },
	"runs": func(w io.Writer, e stream, o render.Options) error {
		return render.RunTable(runs(e), true, o).WriteText(w, o)
	},
	"groups": func(w io.Writer, e stream, o render.Options) error {
		return render.GroupTable(groups(e), true).WriteText(w, o)
	},
	"runs-markdown": func(w io.Writer, e stream, o render.Options) error {
		return render.RunTable(runs(e), true, o).WriteMarkdown(w)
	},
	"runs-csv":      func(w io.Writer, e stream, _ render.Options) error { return render.RunsCSV(w, runs(e)) },
	"groups-csv":    func(w io.Writer, e stream, _ render.Options) error { return render.GroupsCSV(w, groups(e)) },
	"events-json":   valuesView(func(e stream) iter.Seq[decode.Value] { return render.Events(e, false) }),
	"messages-json": valuesView(func(e stream) iter.Seq[decode.Value] { return render.MessageRecords(e, true) }),
	"tools-json":    valuesView(func(e stream) iter.Seq[decode.Value] { return render.ToolRecords(e, true) }),
	"changed-json":  valuesView(render.ChangeRecords),
	"runs-json":     valuesView(func(e stream) iter.Seq[decode.Value] { return render.RunRecords(runs(e)) }),
	"groups-json":   valuesView(func(e stream) iter.Seq[decode.Value] { return render.GroupRecords(groups(e)) }),
}

func read(names ...string) (data []byte) {
	for _, name := range names {
		more, err := os.ReadFile(filepath.Join("../testdata", name))
		if err != nil {
			panic(err)
		}
		data = append(data, more...)
	}
	return data
}

func sample() []byte {
	return read("demo.ndjson", "logs/monday.ndjson", "cases/text-interleaved-runs.ndjson", "logs/tuesday.ndjson", "rough.ndjson")
}

func events(r io.Reader) stream {
	return dedup.OnError(dedup.Events(decode.NewDecoder(r)), func(error) {})
}

func terminal(width int) render.Options { return render.Options{Width: func() int { return width }} }

func show(t *testing.T, name string, r io.Reader, o render.Options) string {
	t.Helper()
	var out strings.Builder
	if err := views[name](&out, events(r), o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func compareWithGolden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(filepath.Join("../testdata/golden", name), []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want := string(read("golden/" + name)); got != want {
		t.Errorf("%s differs from its golden file; see how with -update and git diff", name)
	}
}

func TestGoldens(t *testing.T) {
	for name := range views {
		compareWithGolden(t, name+".txt", show(t, name, bytes.NewReader(sample()), render.Options{}))
	}
	for name, width := range map[string]int{"watch": 60, "tools": 60, "runs": 80, "groups": 80, "changed-json": 80} {
		o := terminal(width)
		o.Color = true
		compareWithGolden(t, name+"-terminal.txt", strings.ReplaceAll(show(t, name, bytes.NewReader(sample()), o), "\x1b", "␛"))
	}
}

// Byte by byte, each line overwrites the one before last, so this also finds a
// view that keeps what was only lent to it.
func TestReadBoundariesDoNotMatter(t *testing.T) {
	for name := range views {
		for _, data := range append(cases(t), sample()) {
			whole := show(t, name, bytes.NewReader(data), render.Options{})
			if got := show(t, name, iotest.OneByteReader(bytes.NewReader(data)), render.Options{}); got != whole {
				t.Errorf("%s, byte by byte:\n%s\nwhole:\n%s", name, got, whole)
			}
		}
	}
}

func cases(t testing.TB) (streams [][]byte) {
	names, err := filepath.Glob("../testdata/cases/*.ndjson")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, name := range names {
		streams = append(streams, read("cases/"+filepath.Base(name)))
	}
	return streams
}

func TestCleanedEventsReadBackAsTheSameStream(t *testing.T) {
	for _, data := range append(cases(t), sample()) {
		cleaned := show(t, "events-json", bytes.NewReader(data), render.Options{})
		if again := show(t, "events-json", strings.NewReader(cleaned), render.Options{}); again != cleaned {
			t.Errorf("cleaned once:\n%s\ntwice:\n%s", cleaned, again)
		}
	}
}

var errFull = errors.New("full")

// A smallDisk fails once, when it has taken room bytes.
type smallDisk struct{ room int }

func (d *smallDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 && d.room+len(p) >= 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestEveryWriteErrorIsReturned(t *testing.T) {
	data := sample()
	for name, v := range views {
		size := len(show(t, name, bytes.NewReader(data), render.Options{}))
		for _, room := range []int{0, size / 3, size - 1} {
			if err := v(&smallDisk{room}, events(bytes.NewReader(data)), render.Options{}); !errors.Is(err, errFull) {
				t.Errorf("%s, failing after %d bytes: got %v", name, room, err)
			}
		}
	}
}
