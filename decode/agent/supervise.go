package agent

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/internal/journal"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/pipe"
)

// A supervisor passes the stream on to the log and the caller, and decodes it on the way. It
// therefore knows when the process has outlived its result, whether or not the caller reads the
// stream.
type supervisor struct {
	process  *Process
	config   *Config
	stdout   *pipe.Reader
	from     io.Reader // stdout, unzipped
	readErr  error
	paused   bool // the last read returned no data
	relay    *relay
	recorder *recorder // nil if nothing is recorded

	awaitExit func() // returns once the process, and any processes that it left behind, have ended
	failure   error  // how the process failed; set by awaitExit

	lastRun  *dedup.Run   // the run that ended last
	cutShort []*dedup.Run // the runs that were open when the output ended
	idle     bool         // no further result is expected
	lingered time.Duration
}

// supervise runs until the process and all its output have ended.
func (p *Process) supervise(ctx context.Context, c *Config, r *recorder, stdout *pipe.Reader, stream *io.PipeWriter) {
	defer close(p.done)
	defer func() { _ = stdout.Close() }() // it never fails
	forget := context.AfterFunc(ctx, func() { p.stop(context.Cause(ctx)) })
	defer forget()

	s := &supervisor{process: p, config: c, stdout: stdout, from: pipe.Unzip(stdout), recorder: r}
	s.relay = &relay{log: c.Log, caller: stream}
	if r != nil {
		r.relay = s.relay
		defer r.close()
	}
	s.awaitExit = sync.OnceFunc(func() { s.drain(ctx) })
	if c.Grace > 0 || c.IdleTimeout > 0 {
		stdout.OnWait = s.onWait
	}
	if s.followsRuns() {
		s.followRuns()
	} else {
		_, _ = io.CopyBuffer(struct{ io.Writer }{io.Discard}, s, make([]byte, 128<<10)) // s.readErr keeps the error
	}
	end := s.conclude()
	if !errors.Is(s.readErr, io.EOF) {
		end = s.readErr
	}
	_ = stream.CloseWithError(end) // it never fails
}

func (s *supervisor) followsRuns() bool {
	return s.config.Grace > 0 || s.config.Log != nil || s.recorder != nil
}

func (s *supervisor) followRuns() {
	d := decode.NewDecoder(s)
	d.Omit = wire.OmitAll
	if s.recorder != nil {
		d.Omit &^= wire.OmitDetails
	}
	for ev, err := range dedup.Borrow(d) {
		if err != nil {
			continue
		}
		switch ev.Kind {
		case dedup.RunStarted:
			s.runStarted(ev.Run)
		case dedup.CallStarted, dedup.CallEnded:
			if s.recorder != nil {
				s.recorder.callChanged(ev)
			}
		case dedup.Concluded:
			s.runConcluded(ev)
		case dedup.Warning:
			s.idle = ev.OpenRuns == 0
		}
	}
}

func (s *supervisor) runStarted(run *dedup.Run) {
	s.idle, s.lingered = false, 0
	if s.recorder != nil {
		s.recorder.runStarted(run)
	}
}

func (s *supervisor) runConcluded(ev *dedup.Event) {
	s.lastRun, s.idle = ev.Run, ev.OpenRuns == 0
	if s.readErr != nil && ev.Run.Status == dedup.RunUnfinished && !ev.Run.ErrorFromLog {
		s.cutShort = append(s.cutShort, ev.Run)
	}
	if s.recorder != nil {
		s.recorder.runEnded(ev.Run, ev.Line)
	}
}

// Read reads the process's output for the supervisor's own decoder. It first relays the previous
// read, which has been decoded by now.
//
// Read reports the end only once the process has exited. If the process was stopped or failed, the
// error is an Abort, so that an interim result does not become final.
func (s *supervisor) Read(p []byte) (n int, err error) {
	if s.paused || s.readErr != nil {
		s.relay.pause()
	} else {
		s.relay.flush(s.recorder == nil)
	}
	if s.readErr == nil {
		n, s.readErr = s.from.Read(p)
		s.relay.buffer, s.paused = append(s.relay.buffer, p[:n]...), n == 0
		return n, nil
	}
	s.awaitExit()
	if s.failure != nil {
		return 0, &decode.Abort{Reason: "interrupted"}
	}
	return 0, io.EOF
}

// drain discards any remaining output, waits for the process and its clean-up, and sets s.failure.
func (s *supervisor) drain(ctx context.Context) {
	_, _ = io.Copy(io.Discard, s.stdout) // bad gzip data leaves output unread, which would block the child
	s.idle = true
	s.stdout.WaitFor(s.process.exited)
	s.failure = s.process.finish(ctx)
}

// onWait enforces Grace and IdleTimeout. It is called only for time spent waiting for the process,
// so a slow reader does not count against either limit.
func (s *supervisor) onWait(step, silence time.Duration) {
	c := s.config
	silent := c.IdleTimeout > 0 && silence >= c.IdleTimeout
	switch {
	case s.idle && c.Grace > 0 && !s.awaitsMessage():
		s.lingered += step
		if silent || s.lingered >= c.Grace {
			s.process.stop(nil)
		}
	case silent:
		s.process.stop(decode.IdleError(c.IdleTimeout))
	}
}

// awaitsMessage reports whether the agent takes its prompts from a stdin that is still open.
func (s *supervisor) awaitsMessage() bool {
	c := s.config
	return c.Prompt == "" && c.Stdin != nil && c.settings().ReadsStdin && mayHaveMoreInput(c.Stdin)
}

// conclude adds cstream's last lines and sets the error that Wait returns. It returns the error
// that ends the caller's stream.
func (s *supervisor) conclude() error {
	p, isAgent := s.process, s.config.Agent() != nil
	switch last := cmp.Or(s.lastRun, &dedup.Run{Status: dedup.RunUnfinished}); {
	case s.failure != nil:
		p.err = s.failure
	case isAgent && last.Status == dedup.RunUnfinished:
		p.err = ErrNoResult
	case isAgent && last.Status == dedup.RunError:
		p.err = &RunError{last.Error}
	}
	end := &decode.Abort{Reason: p.exitReason()}
	wasCutOff := errors.As(s.failure, &end)
	// If the process began no run, add an unfinished run. The exception is a command that is not an
	// agent and printed something, since its output may be any JSON.
	printedNothing := s.relay.lines == 0 && !s.relay.midLine
	if s.lastRun == nil && (isAgent || printedNothing) {
		s.cutShort = append(s.cutShort, new(dedup.Run))
		if s.recorder != nil {
			s.recorder.startEmptyRun()
		}
	}
	s.addLastLines(end)
	if wasCutOff || s.recorder == nil && (s.cutShort != nil || s.failure != nil) {
		return end
	}
	return io.EOF
}

func (s *supervisor) addLastLines(end *decode.Abort) {
	status, reason := s.process.exit().Status, end.Reason
	if s.config.Redact != nil {
		reason = s.config.Redact(reason)
	}
	if s.recorder == nil { // the caller gets the reason from the Abort, so only the log needs these lines
		s.relay.caller = io.Discard
	}
	for _, run := range s.cutShort {
		s.relay.add(journal.Error(run.SessionID, status, reason))
	}
	if s.recorder == nil {
		return
	}
	record := wire.ProcessInfo{ExitStatus: wire.Known(int64(status))}
	switch {
	case end.Cause != nil:
		record.Stopped = strings.TrimPrefix(reason, "stopped: ")
	case s.failure == nil && s.process.wasStopped():
		record.Stopped, record.Lingered = "it kept running, although no result could follow", true
	}
	s.recorder.end(record)
}
