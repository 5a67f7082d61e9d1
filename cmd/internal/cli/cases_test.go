package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An expectation is one command from a NAME.want.json file, with the output and exit status it must give.
type expectation struct {
	Args []string
	Env  map[string]string
	Pipe bool // stdin is a pipe, not the file

	Stdout     *string
	Records    []jsonRecord
	SortBy     string `json:"sort_by"`
	Has, Lacks []string
	Exit       int
	Stderr     []string // texts that stderr must contain; if nil, only "not recorded" warnings are allowed
}

type jsonRecord map[string]json.RawMessage

func expectations(file []byte) (list []expectation) {
	var want struct {
		expectation
		Text, Final  *string
		Changed      []string
		Tools, Usage []jsonRecord
		Commands     []json.RawMessage
	}
	must(0, json.Unmarshal(file, &want))
	add := func(args string, stdout *string, records []jsonRecord) {
		if e := want.expectation; stdout != nil || records != nil {
			e.Args, e.Stdout, e.Records = strings.Fields(args), stdout, records
			list = append(list, e)
		}
	}
	add("text", want.Text, nil)
	add("text --final", want.Final, nil)
	add("tools --json", nil, want.Tools)
	add("usage --json", nil, want.Usage)
	if want.Changed != nil {
		paths := strings.Join(append(want.Changed, ""), "\n")
		add("tools --changed", &paths, nil)
	}
	for _, overrides := range want.Commands {
		e := want.expectation
		e.Stderr, e.Lacks = slices.Clone(e.Stderr), slices.Clone(e.Lacks)
		must(0, json.Unmarshal(overrides, &e))
		list = append(list, e)
	}
	return list
}

func (e expectation) fault(got outcome) string {
	if got.status != e.Exit || e.Stderr == nil && strings.Count(got.stderr, "\n") > strings.Count(got.stderr, "not recorded") {
		return fmt.Sprintf("want status %d and stderr %q", e.Exit, e.Stderr)
	}
	for _, text := range e.Stderr {
		if !strings.Contains(strings.ToLower(got.stderr), strings.ToLower(text)) {
			return "stderr lacks " + text
		}
	}
	for _, text := range e.Has {
		if !strings.Contains(got.stdout, text) {
			return "stdout lacks " + text
		}
	}
	for _, text := range e.Lacks {
		if strings.Contains(got.stdout+got.stderr, text) {
			return "the output has " + text
		}
	}
	if e.Stdout != nil && got.stdout != *e.Stdout {
		return fmt.Sprintf("want stdout %q", *e.Stdout)
	}
	if e.Records == nil {
		return ""
	}
	return e.recordFault(got.stdout)
}

func (e expectation) recordFault(stdout string) string {
	var got []jsonRecord
	for line := range strings.Lines(stdout) {
		got = append(got, nil)
		must(0, json.Unmarshal([]byte(line), &got[len(got)-1]))
	}
	if len(got) != len(e.Records) {
		return fmt.Sprintf("want %d records", len(e.Records))
	}
	if e.Args[0] == "tools" {
		order := func(a, b jsonRecord) int { return bytes.Compare(a[e.SortBy], b[e.SortBy]) }
		slices.SortStableFunc(got, order)
		slices.SortStableFunc(e.Records, order)
	}
	for i, fields := range e.Records {
		for name, value := range fields {
			if !sameJSON(got[i][name], value) {
				return fmt.Sprintf("record %d: want %s = %s", i+1, name, value)
			}
		}
	}
	return ""
}

func sameJSON(got, want []byte) bool {
	a, aErr := strconv.ParseFloat(string(got), 64)
	b, bErr := strconv.ParseFloat(string(want), 64)
	if cmp.Or(aErr, bErr) == nil {
		return math.Abs(a-b) < 1e-6
	}
	var compact bytes.Buffer
	must(0, json.Compact(&compact, want))
	return bytes.Equal(got, compact.Bytes())
}

func TestCases(t *testing.T) {
	t.Chdir(data("cases"))
	names := must(filepath.Glob("*.want.json"))
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".want.json")
		t.Run(name, func(t *testing.T) {
			for _, e := range expectations(must(os.ReadFile(name + ".want.json"))) {
				file := must(os.Open(name + ".ndjson"))
				var stdin io.Reader = file
				if e.Pipe {
					stdin = struct{ io.Reader }{file}
				}
				var env []string
				for name, value := range e.Env {
					env = append(env, name+"="+value)
				}
				got := inProcess(stdin, env, e.Args...)
				if fault := e.fault(got); fault != "" {
					t.Errorf("%q: %s; got %+v", e.Args, fault, got)
				}
				must(0, file.Close())
			}
		})
	}
}
