//go:build unix

package agent_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/dedup"
)

const (
	begin   = `echo '{"type":"system","subtype":"init"}'; `
	succeed = `echo '{"type":"result","subtype":"success","result":"'"$ANSWER"'"}'; `
	fail    = `echo '{"type":"result","is_error":true,"result":"no credit"}'; `
	linger  = `exec sleep 60`
)

// start runs a shell script as the agent, in the script's own folder.
func start(ctx context.Context, t *testing.T, script string, c agent.Config) *agent.Process {
	t.Helper()
	c.Dir, c.Program, c.Prompt = t.TempDir(), "./script", "Fix it"
	if err := os.WriteFile(filepath.Join(c.Dir, "script"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	p, err := agent.Start(ctx, c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func is[T error](err error, holds func(T) bool) bool {
	var typed T
	return errors.As(err, &typed) && holds(typed)
}

func TestWaitSaysWhy(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		config agent.Config
		want   func(error) bool
	}{
		"it lingers": {begin + succeed + linger, agent.Config{Grace: time.Millisecond}, func(err error) bool { return err == nil }},
		"it fails": {"echo not signed in >&2; exit 7", agent.Config{}, func(err error) bool {
			return is(err, func(e *agent.ExitError) bool { return e.Status == 7 && e.Stderr == "not signed in" })
		}},
		"its run fails": {begin + fail, agent.Config{}, func(err error) bool {
			return is(err, func(e *agent.RunError) bool { return e.Reason == "no credit" })
		}},
		"it has no result": {begin, agent.Config{}, func(err error) bool { return errors.Is(err, agent.ErrNoResult) }},
		"it falls silent":  {begin + linger, agent.Config{IdleTimeout: time.Millisecond}, func(err error) bool { return errors.Is(err, decode.ErrIdle) }},
	} {
		if err := start(t.Context(), t, c.script, c.config).Wait(); !c.want(err) {
			t.Errorf("%s: got %#v", name, err)
		}
	}
}

func TestTheContextsCauseComesBack(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	enough := errors.New("enough")
	p := start(ctx, t, begin+linger, agent.Config{})
	var last *dedup.Run
	for ev, err := range dedup.Events(p.Decoder()) {
		cancel(enough)
		if err == nil && ev.Kind == dedup.RunEnded {
			last = ev.Run
		}
	}
	if err := p.Wait(); !errors.Is(err, enough) || last.Status != dedup.RunUnfinished || last.Prompt != "Fix it" {
		t.Errorf("got %v, and the run %+v", err, last)
	}
	if _, err := agent.Start(ctx, agent.Config{}); !errors.Is(err, enough) {
		t.Errorf("a start after the end gave %v", err)
	}
}

func TestTheAgentGetsItsPromptFolderAndEnvironment(t *testing.T) {
	var log strings.Builder
	script := `ANSWER="$(cat) $(ls) $FRUIT $*"; ` + succeed
	p := start(t.Context(), t, script, agent.Config{Args: []string{"--force"}, Env: append(os.Environ(), "FRUIT=plum"), Log: &log})
	const want = `"Fix it script plum -p --output-format stream-json --stream-partial-output --force"`
	if err := p.Wait(); err != nil || !strings.Contains(log.String(), want) {
		t.Errorf("got %v, and the log %s", err, &log)
	}
}

func TestAProgramThatIsNotThere(t *testing.T) {
	_, err := agent.Start(t.Context(), agent.Config{Program: "no-such-agent --api-key SECRET"})
	if !errors.Is(err, exec.ErrNotFound) || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got %v", err)
	}
}
