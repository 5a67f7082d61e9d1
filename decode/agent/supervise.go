package agent

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/feed"
)

// A supervisor passes the stream on to the log and the caller, and follows its runs
// on the way. So it knows when the process only lingers, whatever the caller reads.
type supervisor struct {
	process *Process
	config  *Config
	stdout  *feed.Reader
	from    io.Reader // stdout, unzipped
	to      *io.PipeWriter
	readErr error

	awaitExit func() // returns once the process and all that it left have gone

	lastRun  *dedup.Run // the last to have ended
	idle     bool       // no result is to come
	lingered time.Duration
}

// supervise runs until the process and all its output have ended.
func (p *Process) supervise(ctx context.Context, c *Config, stdout *feed.Reader, stream *io.PipeWriter) {
	defer close(p.done)
	defer func() { _ = stdout.Close() }() // it never fails
	forget := context.AfterFunc(ctx, func() { p.stop(context.Cause(ctx)) })
	defer forget()

	s := &supervisor{process: p, config: c, stdout: stdout, from: feed.Unzip(stdout), to: stream}
	s.awaitExit = sync.OnceFunc(func() { s.drain(ctx) })
	if c.Grace > 0 || c.IdleTimeout > 0 {
		stdout.OnWait = s.waited
	}
	if s.followsRuns() {
		s.followRuns()
	} else {
		_, _ = io.CopyBuffer(struct{ io.Writer }{io.Discard}, s, make([]byte, 128<<10)) // s keeps the error
	}
	end := s.conclude()
	if !errors.Is(s.readErr, io.EOF) {
		end = s.readErr
	}
	_ = stream.CloseWithError(end) // it never fails
}

func (s *supervisor) followsRuns() bool { return s.config.Grace > 0 || s.config.Log != nil }

func (s *supervisor) followRuns() {
	d := decode.NewDecoder(s)
	d.Omit = wire.OmitAll
	for ev, err := range dedup.Borrow(d) {
		if err != nil {
			continue
		}
		switch ev.Kind {
		case dedup.RunStarted:
			s.idle, s.lingered = false, 0
		case dedup.RunEnded:
			s.lastRun, s.idle = ev.Run, ev.OpenRuns == 0
		case dedup.Warning:
			s.idle = ev.OpenRuns == 0
		}
	}
}

// Read passes on all that it gives. It ends once the process has, with an Abort if
// that was stopped or has failed, so that no interim result stands.
func (s *supervisor) Read(p []byte) (n int, err error) {
	if s.readErr == nil {
		n, s.readErr = s.from.Read(p)
		if s.config.Log != nil {
			_, _ = s.config.Log.Write(p[:n])
		}
		_, _ = s.to.Write(p[:n]) // it fails once the caller has turned to Wait
		return n, nil
	}
	s.awaitExit()
	if s.process.failure() != nil {
		return 0, &decode.Abort{Reason: "interrupted"}
	}
	return 0, io.EOF
}

func (s *supervisor) drain(ctx context.Context) {
	_, _ = io.Copy(io.Discard, s.stdout) // after bad gzip data there is more, and the child would block on it
	s.idle = true
	s.stdout.WaitFor(s.process.exited)
	s.process.cleanUp.Wait()
	if killsDaemons(context.Cause(ctx)) {
		s.process.tree.sweepMarked(s.process.mark)
	}
}

// waited is told of time spent waiting for the process, and of no other.
func (s *supervisor) waited(step, silence time.Duration) {
	c := s.config
	silent := c.IdleTimeout > 0 && silence >= c.IdleTimeout
	switch {
	case s.idle && c.Grace > 0:
		s.lingered += step
		if silent || s.lingered >= c.Grace {
			s.process.stop(nil)
		}
	case silent:
		s.process.stop(decode.IdleError(c.IdleTimeout))
	}
}

// conclude sets what Wait and NoResult return, and returns what ends the stream.
func (s *supervisor) conclude() error {
	p, last := s.process, cmp.Or(s.lastRun, &dedup.Run{Status: dedup.RunUnfinished})
	failure, isAgent := p.failure(), s.config.Agent() != nil
	switch {
	case failure != nil:
		p.err = failure
	case isAgent && last.Status == dedup.RunUnfinished:
		p.err = ErrNoResult
	case isAgent && last.Status == dedup.RunError:
		p.err = &RunError{last.Error}
	}
	end := &decode.Abort{Reason: p.lastWords()}
	wasCutOff := errors.As(failure, &end)
	if last.Status == dedup.RunUnfinished && !last.ErrorFromLog && (s.followsRuns() || failure != nil) {
		p.noResult = &NoResult{SessionID: last.SessionID, Status: p.exit().Status, Message: end.Reason}
	} else if !wasCutOff {
		return io.EOF
	}
	return end
}
