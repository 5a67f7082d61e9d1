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

// catchSignals leaves alone a signal that was inherited as ignored, as under nohup.
func catchSignals(env *Env, startsAgent bool) <-chan os.Signal {
	if env.Notify == nil {
		return nil
	}
	// By default SIGPIPE would skip all clean-up, and a child would inherit
	// signal.Ignore. Caught, it leaves the failed write to tell.
	env.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	caught := []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		caught = append(caught, syscall.SIGHUP)
	}
	// A shell starts a background job with these two ignored. Go tells only of the first.
	if signal.Ignored(syscall.SIGINT) {
		signal.Ignore(syscall.SIGQUIT)
	} else {
		caught = append(caught, syscall.SIGINT, syscall.SIGQUIT)
	}
	if startsAgent { // the terminal does not reach its process group
		caught = append(caught, jobSignals...)
	}
	signals := make(chan os.Signal, 8)
	env.Notify(signals, caught...)
	return signals
}

// open opens the input, and acts on signals meanwhile, since the look at the disk that
// comes before a child may take a while.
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
			if sig, _ := received.(syscall.Signal); !controlJob(sig, nil) {
				stop(&agent.SignalError{Signal: sig})
			}
		}
	}
}

// wait returns the loop's exit status, and acts on signals meanwhile. After one it lets
// the loop wind down by itself, unless it is stuck.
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
			case controlJob(sig, s.in.process):
			case first == 0:
				first = sig
				stop(&agent.SignalError{Signal: sig})
				go s.giveUp(stuck)
			case s.in.process != nil:
				s.in.process.Signal(sig)
			}
		}
	}
}

// maxWindDown bounds the work that follows a signal, such as the look at the disk.
const maxWindDown = time.Minute

// giveUp ends a loop that is stuck in a query that loops, or on an output that nobody
// reads. A loop that is still at work on the log or on a job's files may finish.
func (s *session) giveUp(stuck chan<- struct{}) {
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
