package agent

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/feed"
)

// A supervisor follows the stream on its way to the caller, with a decoder of its
// own. So it knows when the process only lingers, whatever the caller reads.
type supervisor struct {
	session  string // of the last run that was heard from
	open     bool   // that run has had no result
	finished bool   // it has, or an interim one that may stand
	failure  *RunError

	settled  bool // there is nothing more to wait for
	lingered time.Duration
}

// supervise runs until the process and all its output have ended.
func (p *Process) supervise(ctx context.Context, c *Config, stdout *feed.Reader, stream *io.PipeWriter) {
	defer close(p.done)
	defer func() { _ = stdout.Close() }() // it never fails
	forget := context.AfterFunc(ctx, func() { p.stop(context.Cause(ctx)) })
	defer forget()

	var s supervisor
	if c.Grace > 0 || c.IdleTimeout > 0 {
		stdout.OnWait = func(step, silence time.Duration) { s.waited(p, c, step, silence) }
	}
	out := &forwarder{from: feed.Unzip(stdout), log: c.Log, to: stream}
	watched := c.Grace > 0 || c.Log != nil
	if watched {
		d := decode.NewDecoder(out)
		d.Verbatim, d.Omit = true, wire.OmitText|wire.OmitThinking|wire.OmitDetails|wire.OmitPrompts|wire.OmitLines
		for ev, err := range d.Events() {
			if err == nil {
				s.see(ev)
			}
		}
	}
	_, _ = io.CopyBuffer(struct{ io.Writer }{io.Discard}, out, make([]byte, 128<<10)) // out keeps the error
	_, _ = io.Copy(io.Discard, stdout)                                                // after bad gzip data there is more, and the child would block on it
	_, _ = stream.Write(nil)                                                          // a pause, for a last line that lacks its newline

	s.settled = true // no result can come any more
	stdout.WaitFor(p.exited)
	p.cleanUp.Wait()
	if killsDaemons(context.Cause(ctx)) {
		p.tree.sweepMarked(p.mark)
	}
	end := p.conclude(&s, c.Agent() != nil, watched)
	_ = stream.CloseWithError(cmp.Or(out.failure(), end)) // it never fails
}

func (s *supervisor) see(ev *wire.Event) {
	goesOn := ev.Kind == wire.CallEnded || ev.Kind == wire.Retry || ev.Kind == wire.Resumed
	switch {
	case ev.Kind == wire.Result, ev.Kind == wire.Interim && !ev.Ending.Outstanding:
		s.hear(ev)
		s.open, s.finished, s.failure = ev.Kind == wire.Interim, true, nil
		if ev.Ending.Failed {
			s.failure = &RunError{string(ev.Text)}
		}
		s.settled, s.lingered = !s.open, 0
	case ev.Kind == wire.Settled, ev.Kind == wire.Aborted, ev.Kind == wire.Error && !s.open:
		s.open, s.settled = false, true
	case ev.Kind.BeginsRun(), goesOn && (s.open || len(ev.SessionID) > 0 && string(ev.SessionID) != s.session):
		s.hear(ev)
		s.finished = s.finished && s.open && ev.Kind != wire.Init && ev.Kind != wire.Resumed
		s.open, s.settled, s.lingered = true, false, 0
	}
}

func (s *supervisor) hear(ev *wire.Event) {
	if len(ev.SessionID) > 0 && string(ev.SessionID) != s.session || ev.Kind == wire.Init {
		s.session = string(ev.SessionID)
	}
}

// waited is told of time spent waiting for the process, and of no other.
func (s *supervisor) waited(p *Process, c *Config, step, silence time.Duration) {
	idle := c.IdleTimeout > 0 && silence >= c.IdleTimeout
	switch {
	case s.settled && c.Grace > 0:
		s.lingered += step
		if idle || s.lingered >= c.Grace {
			p.stop(nil)
		}
	case idle:
		p.stop(decode.IdleError(c.IdleTimeout))
	}
}

// conclude sets what Wait and NoResult return, and returns what ends the stream.
func (p *Process) conclude(s *supervisor, isAgent, watched bool) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	exit := p.exit()
	end := &decode.Abort{Reason: cmp.Or(exit.Stderr, "it "+exit.Error())}
	switch {
	case p.cause != nil:
		end = decode.Stopped(p.cause)
		p.err = end
	case !p.stopped && exit.Status != 0:
		p.err = exit
	case isAgent && !s.finished:
		p.err = ErrNoResult
	case isAgent && s.failure != nil:
		p.err = s.failure
	}
	if p.stopped && p.cause == nil {
		end.Reason = cmp.Or(exit.Stderr, "stopped: it stayed alive with no result to come")
	}
	interrupted := p.cause != nil || errors.Is(p.err, exit)
	if s.finished && (!s.open || !interrupted) || !watched && !interrupted {
		if p.cause == nil {
			return io.EOF
		}
		return end
	}
	p.noResult = &NoResult{Status: exit.Status, Message: end.Reason}
	if s.open {
		p.noResult.SessionID = s.session
	}
	return end
}

// A forwarder passes all that is read from it on to the log and the caller.
type forwarder struct {
	from    io.Reader
	log, to io.Writer
	err     error
}

func (f *forwarder) Read(p []byte) (int, error) {
	if f.err != nil {
		return 0, f.err
	}
	var n int
	n, f.err = f.from.Read(p)
	if f.log != nil {
		_, _ = f.log.Write(p[:n])
	}
	_, _ = f.to.Write(p[:n]) // it fails once the caller has turned to Wait
	return n, f.err
}

func (f *forwarder) failure() error {
	if errors.Is(f.err, io.EOF) {
		return nil
	}
	return f.err
}
