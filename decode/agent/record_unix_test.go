//go:build unix

package agent_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/dedup"
)

func onlyRun(t *testing.T, d *decode.Decoder) *dedup.Run {
	t.Helper()
	var runs []*dedup.Run
	for ev, err := range dedup.Events(d) {
		if err == nil && ev.Kind == dedup.RunEnded {
			runs = append(runs, ev.Run)
		}
	}
	if len(runs) != 1 {
		t.Fatalf("got %d runs", len(runs))
	}
	return runs[0]
}

func TestRecord(t *testing.T) {
	other := t.TempDir()
	own := filepath.Join(other, "own")
	if err := os.WriteFile(own, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(own)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		record *agent.Record
		want   string
	}{
		"none":           {nil, ""},
		"the zero value": {&agent.Record{}, "exited with status 7; created here"},
		"no tree":        {&agent.Record{NoTree: true}, "exited with status 7"},
		"another tree":   {&agent.Record{Tree: other, Skip: []fs.FileInfo{info}}, "exited with status 7; created there"},
	} {
		t.Run(name, func(t *testing.T) {
			if err := os.RemoveAll(filepath.Join(other, "there")); err != nil {
				t.Fatal(err)
			}
			var log strings.Builder
			script := begin + `echo $$ | tee here "$OTHER/there" >"$OTHER/own"; ` + succeed + "exit 7"
			p := start(t.Context(), t, script, agent.Config{Record: c.record, Log: &log, Env: append(os.Environ(), "OTHER="+other)})
			live := onlyRun(t, p.Decoder())
			if err := p.Wait(); !is(err, func(e *agent.ExitError) bool { return e.Status == 7 }) {
				t.Errorf("Wait gave %v", err)
			}
			got := live.Record.Failure()
			for _, f := range live.Changes {
				got += fmt.Sprintf("; %s %s", f.Change, f.Path)
			}
			if got != c.want || live.Prompt != "Fix it" {
				t.Errorf("got %q with the prompt %q, want %q", got, live.Prompt, c.want)
			}
			later := onlyRun(t, decode.NewDecoder(strings.NewReader(log.String())))
			if !reflect.DeepEqual(later.Record, live.Record) || len(later.Changes) != len(live.Changes) {
				t.Errorf("the log gives %+v, want %+v", later, live)
			}
		})
	}
}
