package render_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/internal/table"
	"github.com/cstream/cstream/render"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type (
	stream = iter.Seq[*dedup.Event]
	view   func(io.Writer, stream, render.Options) error
)

func valuesView(values func(stream) iter.Seq[decode.Value]) view {
	return func(w io.Writer, events stream, o render.Options) error {
		p := record.Printer{W: w, Terminal: o.Width != nil, Color: o.Color}
		for v := range values(events) {
			if err := p.JSON(v.JSON); err != nil {
				return err
			}
		}
		return nil
	}
}

func tableView(build func(table.Usage, stream) *table.Table) view {
	return func(w io.Writer, events stream, o render.Options) error {
		options := table.Options{Color: o.Color}
		if o.Width != nil {
			options.Width = o.Width()
		}
		return build(table.Usage{Priced: true, Bars: o.Width != nil}, events).WriteText(w, options)
	}
}

func runs(events stream) iter.Seq[usage.Record] {
	prices, err := usage.ReadPrices(bytes.NewReader(read("prices.json")))
	if err != nil {
		panic(err)
	}
	return (&usage.Ledger{Prices: prices}).Records(dedup.Collect(events, dedup.KeepOutline))
}

func groups(events stream) usage.Report {
	return usage.GroupBy(runs(events), []usage.Key{usage.Day, usage.Model}, nil)
}

func groupRecords(events stream) iter.Seq[decode.Value] {
	report := groups(events)
	return record.Each(slices.Values(report.Groups), record.Group(report.Keys))
}

func files(events stream) []patch.File {
	var all []*dedup.Run
	for r := range runs(events) {
		all = append(all, r.Run)
	}
	return slices.DeleteFunc(patch.Net(all...), func(f patch.File) bool { return f.Outside || f.Refused || f.Unknown })
}

var views = map[string]view{
	"watch": render.Watch,
	"text":  render.Text,
	"tools": render.Tools,
	"verbose": func(w io.Writer, e stream, o render.Options) error {
		o.Verbose = true
		return render.Watch(w, e, o)
	},
	"masked": func(w io.Writer, e stream, o render.Options) error {
		m := mask.New(nil, "failing test")
		return render.Watch(w, m.Events(e), o)
	},
	"final": func(w io.Writer, e stream, o render.Options) error { return render.Text(w, dedup.Answers(e), o) },
	"thinking": func(w io.Writer, e stream, o render.Options) error {
		o.Thinking = true
		return render.Text(w, e, o)
	},
	"changed": func(w io.Writer, e stream, o render.Options) error {
		return patch.WritePaths(w, changedFiles(e), false, patch.Options{Terminal: o.Width != nil})
	},
	"diff": func(w io.Writer, e stream, o render.Options) error {
		return patch.Write(w, files(e), patch.Options{Terminal: o.Width != nil})
	},
	"diff-stat": func(w io.Writer, e stream, o render.Options) error {
		return patch.WriteStat(w, files(e), patch.Options{Terminal: o.Width != nil})
	},
	"usage":  tableView(func(u table.Usage, e stream) *table.Table { return u.ByRun(runs(e)) }),
	"groups": tableView(func(u table.Usage, e stream) *table.Table { return u.ByGroup(groups(e)) }),
	"runs":   tableView(func(u table.Usage, e stream) *table.Table { return u.Runs(runs(e)) }),
	"usage-markdown": func(w io.Writer, e stream, _ render.Options) error {
		return table.Usage{}.ByRun(runs(e)).WriteMarkdown(w)
	},
	"usage-csv": func(w io.Writer, e stream, _ render.Options) error {
		return record.WriteCSV(w, record.RunFields((*record.Maker).FlatUsage), record.Each(runs(e), (*record.Maker).FlatUsage))
	},
	"events-json": valuesView(func(e stream) iter.Seq[decode.Value] { return render.Events(e, false) }),
	"messages-json": valuesView(func(e stream) iter.Seq[decode.Value] {
		return records(e, (&record.Speaker{Thinking: true}).Speech)
	}),
	"tools-json": valuesView(func(e stream) iter.Seq[decode.Value] {
		return records(e, func(ev *dedup.Event) (decode.Value, bool) {
			if ev.Kind != dedup.CallEnded {
				return decode.Value{}, false
			}
			return new(record.Maker).Call(ev, record.HeavyFields), true
		})
	}),
	"changed-json": valuesView(func(e stream) iter.Seq[decode.Value] {
		return record.Each(slices.Values(changedFiles(e)), (*record.Maker).ChangedFile)
	}),
	"usage-json":  valuesView(func(e stream) iter.Seq[decode.Value] { return record.Each(runs(e), (*record.Maker).Usage) }),
	"runs-json":   valuesView(func(e stream) iter.Seq[decode.Value] { return record.Each(runs(e), (*record.Maker).Run) }),
	"groups-json": valuesView(groupRecords),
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
	return read("demo.ndjson", "logs/monday.ndjson", "cases/text-interleaved-runs.ndjson", "logs/tuesday.ndjson",
		"cases/claude-live-subagent-background.ndjson", "cases/codex-live-coding.ndjson", "cases/truth-background-shell.ndjson", "rough.ndjson")
}

func events(r io.Reader) stream {
	return dedup.OnError(dedup.Borrow(decode.NewDecoder(r)), func(error) {})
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
	for name, width := range map[string]int{"watch": 60, "tools": 60, "usage": 80, "runs": 100, "groups": 80, "changed-json": 80} {
		o := terminal(width)
		o.Color = true
		compareWithGolden(t, name+"-terminal.txt", strings.ReplaceAll(show(t, name, bytes.NewReader(sample()), o), "\x1b", "␛"))
	}
}

// Byte by byte, each line overwrites the one before last, so this also finds a
// view that keeps what was only lent to it.
func TestReadBoundariesDoNotMatter(t *testing.T) {
	t.Parallel()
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
		if data := read("cases/" + filepath.Base(name)); len(data) < 30_000 {
			streams = append(streams, data)
		}
	}
	return streams
}

func TestCleanedEventsReadBackAsTheSameStream(t *testing.T) {
	for _, data := range append(cases(t), sample()) {
		cleaned := show(t, "events-json", bytes.NewReader(data), render.Options{})
		for _, name := range []string{"events-json", "final", "tools"} {
			want := show(t, name, bytes.NewReader(data), render.Options{})
			if got := show(t, name, strings.NewReader(cleaned), render.Options{}); got != want {
				t.Errorf("%s of the stream:\n%s\nof its cleaned events:\n%s", name, want, got)
			}
		}
	}
}

var errFull = errors.New("full")

// A smallDisk fails once, when it has taken room bytes.
type smallDisk struct{ room int }

func (d *smallDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 && d.room+len(p) >= 0 {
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

func changedFiles(events stream) []wire.FileChange {
	var all []*dedup.Run
	for ev := range events {
		if ev.Kind == dedup.RunEnded {
			all = append(all, ev.Run)
		}
	}
	return dedup.Net(all...)
}

func records(events stream, recordOf func(*dedup.Event) (decode.Value, bool)) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		for ev := range events {
			if v, ok := recordOf(ev); ok && !yield(v) {
				return
			}
		}
	}
}
