package decode_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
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

	"github.com/cstream/cstream/bench/gen"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// meaning formats the fields of an event that do not depend on the form in which the stream was saved.
func meaning(ev *decode.Event) string {
	call, ending := cmp.Or(ev.Call, new(wire.Call)), cmp.Or(ev.Ending, new(wire.Ending))
	return fmt.Sprintf("%v %v %q %v %q %x %x %q %q %v %v %q %q %q %q %s", ev.Kind, ev.Partial, ev.SessionID, ev.Time, ev.Text, ev.LowHalf, ev.HighHalf,
		ev.MessageID, ev.Model, ending.Duration, ending.Shares, call.ID, call.Tool, call.Path, call.Word, call.Status)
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
	clean := readFile(t, "demo.ndjson") + readFile(t, "rough.ndjson") +
		readFile(t, "cases/claude-live-subagent-background.ndjson") + readFile(t, "cases/codex-live-coding.ndjson")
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
	zipped := func(text string) string {
		var b strings.Builder
		w := gzip.NewWriter(&b)
		_, err := io.WriteString(w, text)
		if err := cmp.Or(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	want := meanings(strings.NewReader(clean))
	for name, saved := range map[string]string{
		"CRLF":                         around("", "\r\n"),
		"CR":                           around("", "\r"),
		"gzip, in two members, padded": zipped(clean[:999]) + zipped(clean[999:]) + "\x00\x00\x00",
		"a mark":                       "\ufeff" + clean,
		"a mark on every line":         around("\ufeff", "\n"),
		"UTF-16LE":                     utf16(unicode.LittleEndian, around("", "\r\n")),
		"UTF-16BE, indented":           utf16(unicode.BigEndian, indented),
		"blank lines":                  around("\n \t\n", "\n"),
		"no last newline":              strings.TrimSpace(clean),
		"escape codes":                 "\x1b[?25l\n" + around("\x1b]0;title\a\x1b[0m", "\x1b[K\r\n") + "\x1b[?25h",
		"codes between events":         around("\x1b[0m", "\x1b[K"),
		"coloured keys":                strings.ReplaceAll(clean, `{"type":`, "\x1b[1m{\x1b[34m\"type\"\x1b[0m:"),
		"a prefix":                     around("stdout: ", "\n"),
		"a bracketed prefix":           around("[12:00:01] [job {1}] ", "\n"),
		"a number as a prefix":         around("1790000000 ", "\n"),
		"one line":                     around("", " "),
		"indented":                     indented,
		"indented, CRLF":               strings.ReplaceAll(indented, "\n", "\r\n"),
		"an indented array":            indent(array),
		"two arrays":                   indent("["+strings.Join(lines[:9], ",")+"]") + "[" + strings.Join(lines[9:], ",") + "]",
		"an array on one line":         array,
		"an array by lines":            "[\n" + strings.Join(lines, ",\n") + "\n]\n",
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
		case ev.Kind == wire.NonJSONLine:
			list = append(list, fmt.Sprintf("%d prose %s", ev.Line, ev.Raw))
		case ev.Kind == wire.Untyped:
			list = append(list, fmt.Sprintf("%d untyped", ev.Line))
		case ev.Kind != wire.EndOfInput && !ev.More:
			list = append(list, fmt.Sprintf("%d %s", ev.Line, strings.Join(strings.Fields(string(ev.Raw)), "")))
		}
	}
	return strings.Join(list, " | ")
}

func TestBadLines(t *testing.T) {
	const a, b = `{"type":"a"}`, `{"type":"b"}`
	const lost = "JSON whose beginning is missing"
	deep := strings.Repeat("[", 10_001)
	for _, c := range []struct {
		name, input, want string
		verbatim          bool
	}{
		{"nothing", "", "-: no events", false},
		{"only prose", "Hello {you}\n", "1 prose Hello {you} | -: no events", false},
		{"JSON that is no event", `{"level":1}` + "\n[1]\n7\n" + a, `1 untyped | 2 untyped | 3 prose 7 | 4 ` + a, false},
		{"a torn first line", `{"type":"x",` + "\n" + a, "-:1: JSON is cut short | 2 " + a, false},
		{"a torn line and the next on one", `{"type":"res` + a + "\n" + b, "-:1: not valid JSON | 2 " + b, false},
		{"a torn log and the next", a + "\n" + `{"type":"res{"type":"system"}`, "1 " + a + ` | -:2: not valid JSON | 2 {"type":"system"}`, false},
		{"a lost head", `ent":[{"type":"text"}]}}` + "\n" + a, "-:1: JSON whose beginning is missing | 2 " + a, false},
		{"a lost head with no type", `A=b\n"}},"n":1}` + "\n0010}\n" + a, "-:1: " + lost + " | -:2: " + lost + " | 3 " + a, false},
		{"a lost head and the next line on one", `t":"A=b` + a, "-:1: " + lost + " | 1 " + a, false},
		{"indented JSON among lines", a + "\n" + `  "content": "A=b",`, "1 " + a + " | -:2: " + lost, false},
		{"binary data", "\x00\x01A=b\n" + a, "-:1: binary data, or a change of encoding | 2 " + a, false},
		{"UTF-8 appended to UTF-16", "\xff\xfe" + strings.Join(strings.Split(a+"\n", ""), "\x00") + "\x00" + a + "\n" + b + "\n",
			"1 " + a + " | -:2: binary data, or a change of encoding", false},
		{"an error's fields", "Error: no {\n  code: 1\n}\n" + a, "1 prose Error: no { | 2 prose   code: 1 | 3 prose } | 4 " + a, false},
		{"prose that quotes JSON", `Error: {"code":"a"} (again)` + "\n" + a, `1 prose Error: {"code":"a"} (again) | 2 ` + a, false},
		{"JSON with no type behind a prefix", `12:00 {"key":"a"}` + "\n" + a, "1 untyped | 2 " + a, false},
		{"an array of events among lines", a + "\n[" + a + "," + b + "]", "1 " + a + " | 2 " + a + " | 2 " + b, false},
		{"a torn line behind a prefix", "out: " + a + "\nout: " + a[:10], "1 " + a + " | -:2: string is never closed", false},
		{"an escape code in a string", a + "\n{\"type\":\"\x1b[0m\"}", "1 " + a + " | -:2: control character in a string", false},
		{"too deep", `{"type":"a","x":` + deep + "\n" + b, "-:1: nested deeper than the limit of 10,000 levels | 2 " + b, false},
		{"another encoding", "{\"type\":\"\xe4\"}\n{\"type\":\"\xe4\"}", "-:1: not UTF-8 | 1 {\"type\":\"\ufffd\"} | 2 {\"type\":\"\ufffd\"}", false},
		{"an unclosed document", "{\n \"type\": \"x\",\n{\n \"type\": \"a\"\n}\n", "-:1: JSON is cut short | 3 " + a, false},
		{"an unclosed string in an array", "[\n {\n  \"type\": \"x,\n  \"m\": {\n  }\n },\n {\n  \"type\": \"a\"\n }\n]",
			"-:2: control character in a string | 7 " + a, false},
		{"prose before documents", "$ jq . log\n{\n \"type\": \"a\"\n}\n", "1 prose $ jq . log | 2 " + a, false},
		{"another agent, up to an init of ours", a + "\n" + `{"type":"init"}` + "\n" + b + "\n" + `{"type":"system","subtype":"init"}`,
			"1 " + a + ` | -:2: this is Gemini CLI's stream, which cstream does not read | 4 {"type":"system","subtype":"init"}`, false},
		{"a session that Claude Code saved", `{"type":"user","sessionId":"s","message":{}}`,
			"-:1: this is a session transcript that Claude Code saved for itself, which cstream does not read", false},

		{"any values", "1 \"x\"\nnull\n[" + a + "]\n[\n" + a + ",\n" + b + "\n]", `1 1 | 1 "x" | 2 null | 3 [` + a + "] | 4 [" + a + "," + b + "]", true},
		{"an empty object first", "{}\n{\n \"k\": 1\n}", `1 {} | 2 {"k":1}`, true},
		{"a torn array", a + "\n[1,\n[warn] slow", "1 " + a + " | -:2: JSON is cut short | 3 prose [warn] slow", true},
		{"no values", "\n", "", true},
	} {
		d := decode.NewDecoder(strings.NewReader(c.input))
		d.Verbatim = c.verbatim
		if got := outline(d); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAnErrorMessageThatEndsInJSONIsPassedOnWhole(t *testing.T) {
	const event = `{"type":"a"}`
	for _, line := range []string{`request failed: {"code":500}`, `Error: {"code":500}`, `WARNING {"retries":2}`} {
		got := outline(decode.NewDecoder(strings.NewReader(line + "\n" + event)))
		if want := "1 prose " + line + " | 2 " + event; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func input(name string, r io.Reader) decode.Input {
	return decode.Input{Input: wire.Input{Name: name}, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

func TestAnUnreadableInputStopsNoOther(t *testing.T) {
	failure := errors.New("disk on fire")
	d := &decode.Decoder{Inputs: []decode.Input{
		{Input: wire.Input{Name: "a"}, Open: func() (io.ReadCloser, error) { return nil, failure }},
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
	stream := string(gen.Stream(gen.Mixed, 1, 1)) + readFile(t, "rough.ndjson") +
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
		return testing.AllocsPerRun(1, readCopies) // AllocsPerRun calls readCopies once first, to warm up
	}
	// The runtime makes a stray allocation now and then, so take the lowest of three counts. An
	// allocation by the decoder would show in all three.
	if n := min(allocations(), allocations(), allocations()); n != 0 {
		t.Errorf("%v allocations in %d lines", n, 10*lines)
	}
}

func TestALineOfAKnownTypeInAnUnknownShapeIsDamage(t *testing.T) {
	for _, line := range []string{
		`{"type":"result","is_error":"true"}`, `{"type":"result","subtype":7}`, `{"type":"assistant","message":{"content":7}}`,
		`{"type":"tool_call","subtype":"completed","call_id":"1","tool_call":"git push"}`, `{"type":"user","message":7}`, `{"type":"thinking","text":5}`,
		`{"type":"result","modelUsage":{}}`, `{"type":"result","subtype":"success","is_error":null,"modelUsage":{}}`,
		`{"type":"assistant","parent_tool_use_id":null,"message":{}}`, `{"type":"assistant","message":{"content":[{"type":"tool_use"}]}}`,
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":1}]}}`,
		`{"type":"item.completed"}`, `{"type":"item.completed","item":{"type":"agent_message","text":[]}}`,
		`{"type":"item.completed","item":{"type":"file_change","changes":{}}}`, `{"type":"item.completed","item":{"type":"command_execution","command":["ls"]}}`,
	} {
		if got := outline(decode.NewDecoder(strings.NewReader(line))); !strings.HasPrefix(got, "-:1: "+wire.ErrShape.Error()) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

// A pausing reader returns its parts one by one. After each part it pauses, by returning 0 and no error.
type pausing struct {
	parts  []string
	paused bool
}

func (p *pausing) Read(b []byte) (int, error) {
	if len(p.parts) == 0 {
		return 0, io.EOF
	}
	p.paused = !p.paused
	if !p.paused {
		p.parts = p.parts[1:]
		return 0, nil
	}
	return copy(b, p.parts[0]), nil
}

func TestAPauseLetsAWholeLineThroughWithoutItsNewline(t *testing.T) {
	r := &pausing{parts: []string{`{"type":"a","b":{}`, `}`, "\n" + `{"type":"b"}`, "\n"}}
	var got []string
	for ev, err := range decode.NewDecoder(r).Events() {
		got = append(got, fmt.Sprint(ev.Line, " ", len(r.parts), " ", err))
	}
	if want := []string{"1 2 <nil>", "2 1 <nil>", "2 0 <nil>"}; !slices.Equal(got, want) {
		t.Errorf("each event's line, and the parts that were left: got %q, want %q", got, want)
	}
}
