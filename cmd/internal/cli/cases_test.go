package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cstream/cstream/bench"
)

// expectation is the part of a NAME.want.json that each command may override.
type expectation struct {
	Args   []string
	Stdout string
	Exit   int
	Stderr []string // nil means that there is none

	records []map[string]json.RawMessage
}

func expectations(t *testing.T, file []byte) (list []expectation) {
	var want struct {
		expectation
		Text, Final  *string
		Changed      []string
		Tools, Usage []map[string]json.RawMessage
		Commands     []json.RawMessage
	}
	if err := json.Unmarshal(file, &want); err != nil {
		t.Fatal(err)
	}
	add := func(args, stdout string, records []map[string]json.RawMessage) {
		list = append(list, expectation{strings.Fields(args), stdout, want.Exit, want.Stderr, records})
	}
	if want.Text != nil {
		add("text", *want.Text, nil)
	}
	if want.Final != nil {
		add("text --final", *want.Final, nil)
	}
	if want.Changed != nil {
		add("tools --changed", strings.Join(append(want.Changed, ""), "\n"), nil)
	}
	if want.Tools != nil {
		add("tools --json", "", want.Tools)
	}
	if want.Usage != nil {
		add("usage --json", "", want.Usage)
	}
	for _, overrides := range want.Commands {
		e := expectation{Exit: want.Exit, Stderr: append(want.Stderr[:0:0], want.Stderr...)}
		if err := json.Unmarshal(overrides, &e); err != nil {
			t.Fatal(err)
		}
		list = append(list, e)
	}
	return list
}

func (e expectation) fault(got outcome) string {
	if got.status != e.Exit || e.Stderr == nil && got.stderr != "" {
		return fmt.Sprintf("want status %d and stderr %q", e.Exit, e.Stderr)
	}
	for _, text := range e.Stderr {
		if !strings.Contains(strings.ToLower(got.stderr), strings.ToLower(text)) {
			return "stderr lacks " + text
		}
	}
	if len(e.records) == 0 && got.stdout != e.Stdout {
		return fmt.Sprintf("want stdout %q", e.Stdout)
	}
	if len(e.records) > 0 && strings.Count(got.stdout, "\n") != len(e.records) {
		return fmt.Sprintf("want %d records", len(e.records))
	}
	d := json.NewDecoder(strings.NewReader(got.stdout))
	for _, fields := range e.records {
		var record map[string]json.RawMessage
		must(0, d.Decode(&record))
		for name, value := range fields {
			var want bytes.Buffer
			if must(0, json.Compact(&want, value)); want.String() != string(record[name]) {
				return fmt.Sprintf("want %s = %s", name, value)
			}
		}
	}
	return ""
}

func TestCases(t *testing.T) {
	names := must(filepath.Glob(data("cases/*.want.json")))
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".want.json")
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			for _, e := range expectations(t, must(os.ReadFile(name+".want.json"))) {
				got := run(command(t, e.Args...), must(os.ReadFile(name+".ndjson")))
				if fault := e.fault(got); fault != "" {
					t.Errorf("%q: %s; got %+v", e.Args, fault, got)
				}
			}
		})
	}
}

func TestMoreCoresChangeNothing(t *testing.T) {
	dir := t.TempDir()
	for i := range 12 {
		stream := bench.Stream(bench.Profiles[i%3], uint64(i/2), 200_000)
		for at := 70_000 * i; i > 0 && at < len(stream); at += 150_000 {
			stream[at] = 1
		}
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".ndjson")), stream, 0o644))
	}
	for _, args := range []string{"text", "tools --json", "usage --json", "-q .type,.call_id.oops"} {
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
	for _, c := range []struct{ line, args, want string }{
		{`{"type":` + "\n", "text", "skipped 19,900 more damaged lines"},
		{"some prose\n", "text", "lines with no event"},
		{initLine, "text", "20001 of 20002 runs"},
		{`{"type":"error","message":"no"}` + "\n", "text", "19,900 more error events"},
		{`{"type":"x"}` + "\n", "-q error(1)", "19,903 more values"},
	} {
		got := run(command(t, strings.Fields(c.args)...), []byte(initLine+strings.Repeat(c.line, 20_000)+initLine+resultLine))
		if len(got.stderr) > 70_000 || !strings.Contains(got.stderr, c.want) {
			t.Errorf("%s: %d bytes of stderr, which end %q", c.line, len(got.stderr), got.stderr[max(0, len(got.stderr)-200):])
		}
	}
}
