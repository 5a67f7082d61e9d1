package decode_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/cstream/cstream/bench"
	"github.com/cstream/cstream/decode"
)

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// meaning returns all of an event that does not depend on how it was saved.
func meaning(ev *decode.Event) string {
	tool := cmp.Or(ev.Tool, new(decode.ToolCall))
	return fmt.Sprintf("%d %q %v %q %x %x %q %q %q %v %v %q %q %q %q %d", ev.Kind, ev.SessionID, ev.Time, ev.Text, ev.LowHalf, ev.HighHalf,
		ev.ModelCallID, ev.Thought, ev.Model, ev.Duration, ev.Usage.Input, tool.ID, tool.Name, tool.Args.Path, tool.Outcome.Name, tool.Outcome.Verdict)
}

func meanings(r io.Reader) (list []string) {
	for ev, err := range decode.NewDecoder(r).Events() {
		if err != nil {
			list = append(list, err.Error())
		} else {
			list = append(list, meaning(ev))
		}
	}
	return list
}

func TestSavedFormsReadLikeTheCleanStream(t *testing.T) {
	clean := readFile(t, "demo.ndjson") + readFile(t, "rough.ndjson")
	lines := strings.Split(strings.TrimSpace(clean), "\n")
	around := func(before, after string) string { return before + strings.Join(lines, after+before) + after }
	indent := func(text string) string {
		var b bytes.Buffer
		if err := json.Indent(&b, []byte(text), "", "  "); err != nil {
			t.Fatal(err)
		}
		return b.String() + "\n"
	}
	var indented string
	for _, line := range lines {
		indented += indent(line)
	}
	array := "[" + strings.Join(lines, ",") + "]"
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	want := meanings(strings.NewReader(clean))
	for name, saved := range map[string]string{
		"CRLF":                 around("", "\r\n"),
		"CR":                   around("", "\r"),
		"a mark":               "\ufeff" + clean,
		"a mark on every line": around("\ufeff", "\n"),
		"UTF-16LE":             utf16(unicode.LittleEndian, around("", "\r\n")),
		"UTF-16BE, indented":   utf16(unicode.BigEndian, indented),
		"blank lines":          around("\n \t\n", "\n"),
		"no last newline":      strings.TrimSpace(clean),
		"escape codes":         "\x1b[?25l\n" + around("\x1b]0;title\a\x1b[0m", "\x1b[K\r\n") + "\x1b[?25h",
		"codes between events": around("\x1b[0m", "\x1b[K"),
		"coloured keys":        strings.ReplaceAll(clean, `{"type":`, "\x1b[1m{\x1b[34m\"type\"\x1b[0m:"),
		"a prefix":             around("stdout: ", "\n"),
		"a bracketed prefix":   around("[12:00:01] [job {1}] ", "\n"),
		"a number as a prefix": around("1790000000 ", "\n"),
		"one line":             around("", " "),
		"indented":             indented,
		"indented, CRLF":       strings.ReplaceAll(indented, "\n", "\r\n"),
		"an indented array":    indent(array),
		"two arrays":           indent("["+strings.Join(lines[:9], ",")+"]") + "[" + strings.Join(lines[9:], ",") + "]",
		"an array on one line": array,
		"an array by lines":    "[\n" + strings.Join(lines, ",\n") + "\n]\n",
	} {
		for _, r := range []io.Reader{strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved))} {
			if got := meanings(r); !slices.Equal(got, want) {
				t.Errorf("%s, read by %T: %d events, want %d; the first is %s", name, r, len(got), len(want), got[0])
			}
		}
	}
}

// outline returns each event's line and type, and each error.
func outline(d *decode.Decoder) string {
	var list []string
	for ev, err := range d.Events() {
		switch {
		case err != nil:
			list = append(list, err.Error())
		case ev.Kind == decode.Noise:
			list = append(list, fmt.Sprintf("%d noise %s", ev.Line, ev.Raw))
		case ev.Kind != decode.EndOfInput:
			list = append(list, fmt.Sprintf("%d %s", ev.Line, strings.Join(strings.Fields(string(ev.Raw)), "")))
		}
	}
	return strings.Join(list, " | ")
}

func TestBadLines(t *testing.T) {
	const a, b = `{"type":"a"}`, `{"type":"b"}`
	deep := strings.Repeat("[", 10_001)
	for _, c := range []struct {
		name, input, want string
		verbatim          bool
	}{
		{"nothing", "", "-: no events", false},
		{"only prose", "Hello {you}\n", "1 noise Hello {you} | -: no events", false},
		{"JSON that is no event", `{"level":1}` + "\n[1]\n7\n" + a, `1 noise {"level":1} | 2 noise [1] | 3 noise 7 | 4 ` + a, false},
		{"a torn first line", `{"type":"x",` + "\n" + a, "-:1: JSON is cut short | 2 " + a, false},
		{"a torn line and the next on one", `{"type":"res` + a + "\n" + b, "-:1: not valid JSON | 2 " + b, false},
		{"a torn log and the next", a + "\n" + `{"type":"res{"type":"system"}`, "1 " + a + ` | -:2: not valid JSON | 2 {"type":"system"}`, false},
		{"a lost head", `ent":[{"type":"text"}]}}` + "\n" + a, "-:1: not valid JSON | 2 " + a, false},
		{"a torn line behind a prefix", "out: " + a + "\nout: " + a[:10], "1 " + a + " | -:2: string is never closed", false},
		{"an escape code in a string", a + "\n{\"type\":\"\x1b[0m\"}", "1 " + a + " | -:2: control character in a string", false},
		{"too deep", `{"type":"a","x":` + deep + "\n" + b, "-:1: nested deeper than the limit of 10,000 levels | 2 " + b, false},
		{"another encoding", "{\"type\":\"\xe4\"}\n{\"type\":\"\xe4\"}", "-:1: not UTF-8 | 1 {\"type\":\"\ufffd\"} | 2 {\"type\":\"\ufffd\"}", false},
		{"an unclosed document", "{\n \"type\": \"x\",\n{\n \"type\": \"a\"\n}\n", "-:1: JSON is cut short | 3 " + a, false},
		{"an unclosed string in an array", "[\n {\n  \"type\": \"x,\n  \"m\": {\n  }\n },\n {\n  \"type\": \"a\"\n }\n]",
			"-:2: control character in a string | 7 " + a, false},
		{"prose before documents", "$ jq . log\n{\n \"type\": \"a\"\n}\n", "1 noise $ jq . log | 2 " + a, false},
		{"Claude Code", a + "\n" + `{"type":"assistant","message":{"content":[{"type":"tool_use"}]}}` + "\n" + b,
			"1 " + a + " | -:2: this is Claude Code's stream, not Cursor's", false},

		{"any values", "1 \"x\"\nnull\n[" + a + "]\n[\n" + a + ",\n" + b + "\n]", `1 1 | 1 "x" | 2 null | 3 [` + a + "] | 4 [" + a + "," + b + "]", true},
		{"an empty object first", "{}\n{\n \"k\": 1\n}", `1 {} | 2 {"k":1}`, true},
		{"a torn array", a + "\n[1,\n[warn] slow", "1 " + a + " | -:2: JSON is cut short | 3 noise [warn] slow", true},
		{"no values", "\n", "", true},
	} {
		d := decode.NewDecoder(strings.NewReader(c.input))
		d.Verbatim = c.verbatim
		if got := outline(d); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

func input(name string, r io.Reader) decode.Input {
	return decode.Input{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

func TestAnUnreadableInputStopsNoOther(t *testing.T) {
	failure := errors.New("disk on fire")
	d := &decode.Decoder{Inputs: []decode.Input{
		{Name: "a", Open: func() (io.ReadCloser, error) { return nil, failure }},
		input("b", io.MultiReader(strings.NewReader(`{"type":"b"}`+"\n"), iotest.ErrReader(failure))),
		input("c", strings.NewReader(`{"type":"c"}`)),
	}}
	if got, want := outline(d), `a: disk on fire | 1 {"type":"b"} | b: disk on fire | 1 {"type":"c"}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

type letters struct{}

func (letters) Read(p []byte) (int, error) {
	p[0] = 'x'
	for n := 1; n < len(p); n *= 2 {
		copy(p[n:], p[:n])
	}
	return len(p), nil
}

func TestTheLimitOnALine(t *testing.T) {
	const head, tail = `{"type":"big","x":"`, `"}`
	line := func(size int64) io.Reader {
		return io.MultiReader(strings.NewReader(head), io.LimitReader(letters{}, size-int64(len(head+tail))), strings.NewReader(tail+"\n"))
	}
	d := decode.NewDecoder(io.MultiReader(line(30), line(decode.MaxLine), line(decode.MaxLine+1), line(3<<20), line(40)))
	d.Workers = 2
	var got []string
	for ev, err := range d.Events() {
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, fmt.Sprint(ev.Line, " ", len(ev.Raw)))
		}
	}
	want := []string{"1 30", "2 134217728", "-:3: longer than the limit of 128 MiB", "4 3145728", "5 40", "5 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAWarmDecoderDoesNotAllocate(t *testing.T) {
	stream := string(bench.Stream(bench.Profiles[0], 1, 1)) + readFile(t, "rough.ndjson") +
		readFile(t, "cases/tools-function.ndjson") + readFile(t, "cases/usage-not-countable.ndjson") +
		readFile(t, "cases/text-thinking.ndjson") + readFile(t, "cases/saved-reserialised.ndjson") + readFile(t, "cases/saved-ci-log.ndjson")
	lines := strings.Count(stream, "\n")
	allocations := func() float64 {
		var copies []io.Reader
		for range 40 {
			copies = append(copies, strings.NewReader(stream))
		}
		next, stop := iter.Pull2(decode.NewDecoder(io.MultiReader(copies...)).Events())
		defer stop()
		readCopies := func() {
			for range 10 * lines {
				if _, err, ok := next(); err != nil || !ok {
					t.Fatal("the stream ended early: ", err)
				}
			}
		}
		return testing.AllocsPerRun(1, readCopies) // it warms up with a run of its own
	}
	// The runtime makes a stray allocation now and then. One of ours comes back on every fresh try.
	if n := min(allocations(), allocations(), allocations()); n != 0 {
		t.Errorf("%v allocations in %d lines", n, 10*lines)
	}
}
