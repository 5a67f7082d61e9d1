package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/cstream/cstream/cmd/internal/agent"
	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// A child is the command that a session started. The agent often stays alive
// after its result, and this is where it is found out.
type child struct {
	*agent.Process
	session *session
	output  *input

	getsGrace bool // it is stopped if it lingers
	settled   bool // a run has ended, and none is open
	timed     bool // the grace period is running
}

func (s *session) startChild() error {
	command := s.source.command
	s.warnOfUnreadStdin()
	p, err := agent.Start(command, s.report.stderr)
	if err != nil {
		return startError(command.Name, err)
	}
	s.child = &child{Process: p, session: s, getsGrace: command.IsAgent || s.flags.graceGiven}
	// The alarm stays on after the output ends, since the child may not.
	s.child.output = &input{session: s, ReadCloser: io.NopCloser(p.Stdout)}
	s.timeIdleness(p.Stdout)
	context.AfterFunc(s.reading, func() {
		if cause := new(exitError); errors.As(context.Cause(s.reading), &cause) && cause.status < statusSignal {
			p.Stop(syscall.SIGTERM) // a signal of our own has been passed on already
		}
	})
	return nil
}

func startError(name string, err error) error {
	status := statusCannotRun
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		status = statusNotFound
	}
	if failed := new(exec.Error); errors.As(err, &failed) {
		err = failed.Err
	}
	// A whole command line in quotes, or NAME=VALUE before one, may hold a key.
	if i := strings.IndexAny(name, " \t\n="); i >= 0 && status == statusNotFound {
		name = name[:i+1] + "…"
	}
	return &exitError{status, fmt.Errorf("cannot start %s: %w", name, withoutPath(err))}
}

// warnOfUnreadStdin is called before and after the run, since whatever writes
// to stdin may be slower to start than cstream.
func (s *session) warnOfUnreadStdin() {
	if s.source.leavesStdin && console.HasData(os.Stdin) {
		s.source.leavesStdin = false
		s.report.say("there is data on stdin, which is left unread; add -p - to make it part of the prompt")
	}
}

func (c *child) saw(ev *dedup.Event) {
	if c.timed {
		c.timed = false
		c.session.timeIdleness(c.Stdout)
	}
	// With --verbatim there are no runs, only the events that would bound them.
	switch {
	case ev.Kind == dedup.RunStarted, ev.Kind == dedup.Original && ev.Wire.Kind == decode.Init:
		c.settled = false
	case ev.Kind == dedup.Original && ev.Wire.Kind == decode.Result:
		c.settled = ev.OpenRuns == 0
	}
}

// caughtUp starts the grace period only when all that was read has been seen,
// since the rest could begin another run.
func (c *child) caughtUp() {
	if !c.settled || !c.getsGrace {
		return
	}
	grace, idle := c.session.flags.grace, c.session.flags.idleTimeout
	if idle > 0 {
		grace = min(grace, idle)
	}
	c.timed = true
	c.Stdout.OnSilence(grace, func() { c.Stop(syscall.SIGTERM) })
}

// waitForChild is called once the decoder is done with the child's output.
func (s *session) waitForChild() {
	s.child.settled = true // no result can come any more
	s.child.caughtUp()
	_, _ = io.Copy(io.Discard, s.child.Stdout) // after bad gzip data there is more, and the child would block on it
	status, sig := s.child.Wait()
	s.child.Stdout.OnSilence(0, nil)
	s.report.child(status, sig)
	s.warnOfUnreadStdin()
}
