package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/render"
)

// A session is one use of the command, from its source to its exit status.
type session struct {
	flags   *flags
	console *console.Console
	out     *bufio.Writer
	look    render.Options
	report  *reporter
	query   *filter.Query // nil if there is none

	source    source
	log       *logFile
	child     *child // nil unless the source is a command
	begun     bool   // events has been called
	bytesRead atomic.Int64

	// reading ends when the input is called off, with an *exitError as its cause.
	reading context.Context
	callOff context.CancelCauseFunc
	// queryTime ends a little later, so that what had arrived is still printed.
	queryTime context.Context
	endQuery  context.CancelFunc
}

func newSession(f *flags) *session {
	s := &session{flags: f, console: console.New(os.Stdout, os.Stderr)}
	s.out = bufio.NewWriterSize(s.console.Stdout, 64<<10)
	s.look = render.Options{Color: s.colored(s.console.Stdout), Thinking: f.thinking}
	if s.console.Stdout.Terminal {
		s.look.Width = s.console.Stdout.Width
	}
	s.report = &reporter{flags: f, stderr: &lockedWriter{w: defusedInActions(s.console.Stderr)}, flush: s.flush}
	s.reading, s.callOff = context.WithCancelCause(context.Background())
	s.queryTime, s.endQuery = context.WithCancel(context.Background())
	return s
}

func (s *session) colored(stream *console.Stream) bool {
	return s.flags.color.has("always") || !s.flags.color.has("never") && stream.Smart && os.Getenv("NO_COLOR") == ""
}

func (s *session) run(src source, v view) (err error) {
	s.source, s.report.source = src, src
	if s.flags.log != "" {
		if s.log, err = openLog(s.flags.log, src); err != nil {
			return err
		}
	}
	if err := s.begin(); err != nil {
		return err
	}

	err = v(s)
	if !s.begun && s.mustReadAll() {
		s.events(func(*dedup.Event) bool { return false })
	}
	s.console.HideStatus()
	if err = cmp.Or(err, s.flush()); err != nil && !console.IsClosedPipe(err) {
		s.report.trouble(fmt.Errorf("cannot write the output: %w", withoutPath(err)))
	}
	if s.child != nil {
		s.waitForChild()
	}
	if err := s.log.close(); err != nil {
		s.report.trouble(err)
	}
	if cause := new(exitError); errors.As(context.Cause(s.reading), &cause) {
		s.report.cutShort(cause)
	}
	if status := s.report.conclude(); status != 0 {
		return &exitError{status: status}
	}
	return nil
}

// begin starts the child, if there is one, and the handling of signals.
func (s *session) begin() error {
	if s.source.isSmall() && s.log == nil {
		// Catching signals is a tenth of the time that such a session takes, and
		// for so short a while their default action leaves nothing undone.
		signal.Ignore(syscall.SIGPIPE)
		time.AfterFunc(20*time.Millisecond, func() { s.handleSignals(catchSignals()) })
		return nil
	}
	signals := catchSignals()
	if s.source.isCommand() {
		if err := s.startChild(); err != nil {
			return err
		}
	}
	go s.handleSignals(signals)
	return nil
}

// events is the iterator that every view reads. The reporter sees each event
// and error too, so that the verdict is the same under all of them.
func (s *session) events(yield func(*dedup.Event) bool) {
	s.begun = true
	wanted := true
	for ev, err := range s.stream() {
		if err != nil {
			s.report.inputError(err, s.reading.Err() != nil)
			continue
		}
		if s.child != nil {
			s.child.saw(ev)
		}
		wanted = wanted && yield(ev)
		if s.report.event(ev); !wanted && !s.mustReadAll() {
			break
		}
	}
	s.console.HideStatus()
}

// mustReadAll reports whether to read on when the view wants no more: a paid
// run is not cut short, nor is its log.
func (s *session) mustReadAll() bool { return s.child != nil || s.log.works() }

func (s *session) stream() iter.Seq2[*dedup.Event, error] {
	d := &decode.Decoder{Inputs: s.inputs(), Verbatim: s.flags.verbatim, Workers: s.workers(), BeforeWait: s.beforeWait}
	if !d.Verbatim {
		return dedup.Events(d)
	}
	return func(yield func(*dedup.Event, error) bool) {
		ev := &dedup.Event{Kind: dedup.Original}
		for wire, err := range d.Events() {
			if ev.Wire = wire; !yield(ev, err) {
				return
			}
		}
	}
}

// workers returns how many goroutines are worth starting. An agent is slow, a
// small file is done before they wake, and past a few the views are the limit.
func (s *session) workers() int {
	if s.source.command.IsAgent || s.source.isSmall() {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), 8)
}

func (s *session) beforeWait() {
	if s.flush() != nil && !s.log.works() {
		s.report.abandoned = true // there is nobody left to read for
		s.callOff(&exitError{})
	}
	if s.child != nil {
		s.child.caughtUp()
	}
}

func (s *session) flush() error {
	err := s.out.Flush()
	if console.IsClosedPipe(err) {
		s.report.closedPipe = true
	}
	return err
}
