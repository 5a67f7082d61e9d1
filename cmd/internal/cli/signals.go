package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/agent"
)

// catchSignals returns a channel of the signals that the command handles, or nil if env.Notify is
// nil. A signal that was inherited as ignored, as under nohup, stays ignored.
func catchSignals(env *Env, startsGroup bool) <-chan os.Signal {
	if env.Notify == nil {
		return nil
	}
	// Catch SIGPIPE, so that a closed pipe shows up as a failed write. The default action would
	// skip all clean-up, and a child would inherit signal.Ignore.
	env.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	caught := []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		caught = append(caught, syscall.SIGHUP)
	}
	// A shell starts a background job with SIGINT and SIGQUIT ignored, but Go reports that only for
	// SIGINT.
	if signal.Ignored(syscall.SIGINT) {
		signal.Ignore(syscall.SIGQUIT)
	} else {
		caught = append(caught, syscall.SIGINT, syscall.SIGQUIT)
	}
	if startsGroup { // the terminal's signals do not reach the process group of an agent or a check
		caught = append(caught, jobControlSignals...)
	}
	signals := make(chan os.Signal, 8)
	env.Notify(signals, caught...)
	return signals
}

// open opens the input. It handles signals meanwhile, since the snapshot of the disk that is taken
// before a child starts can be slow.
func (s *session) open(ctx context.Context, signals <-chan os.Signal, stop func(cause error)) error {
	if s.in.child == nil {
		return s.in.open(ctx)
	}
	opened := make(chan error, 1)
	go func() { opened <- s.in.open(ctx) }()
	for {
		select {
		case err := <-opened:
			return err
		case received := <-signals:
			if sig, _ := received.(syscall.Signal); !handleJobControl(sig, nil) {
				stop(&agent.SignalError{Signal: sig})
			}
		}
	}
}

// wait returns the loop's exit status, and handles signals meanwhile. The first signal stops the
// input, and the loop may then finish by itself unless it is stuck. Later signals go to the child.
func (s *session) wait(done <-chan int, signals <-chan os.Signal, stop func(cause error)) int {
	var first syscall.Signal
	stuck := make(chan struct{})
	for {
		select {
		case status := <-done:
			if first != 0 {
				return verdict.Signal + int(first)
			}
			return status
		case <-stuck:
			return verdict.Signal + int(first)
		case received := <-signals:
			sig, _ := received.(syscall.Signal)
			switch {
			case handleJobControl(sig, s.in.process):
			case first == 0:
				first = sig
				stop(&agent.SignalError{Signal: sig})
				go s.abortIfStuck(stuck)
			case s.in.process != nil:
				s.in.process.Signal(sig)
			}
		}
	}
}

// maxWindDown limits the work that follows a signal, such as the final snapshot of the disk.
const maxWindDown = time.Minute

// abortIfStuck runs after a signal. It cancels the queries, since a query may never end. It closes stuck
// once the loop is blocked on an output that nobody reads, or once maxWindDown has passed. A loop that
// is still writing the log or the job files gets time to finish.
func (s *session) abortIfStuck(stuck chan<- struct{}) {
	if s.in.process != nil {
		<-s.in.process.Exited()
	}
	deadline := time.Now().Add(maxWindDown)
	time.Sleep(time.Second)
	s.endQueries()
	s.screen.Abandon()
	if s.in.writesToPipe() {
		deadline = time.Now()
	}
	for !s.screen.StaysBlocked(2*time.Second) && time.Now().Before(deadline) {
		continue
	}

	logged := make(chan struct{})
	go func() {
		s.in.close()
		close(logged)
	}()
	select {
	case <-logged:
	case <-time.After(max(2*time.Second, time.Until(deadline))):
	}
	close(stuck)
}
