package cli

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/feed"
)

// timeIdleness calls off the input if pipe is silent for --idle-timeout.
func (s *session) timeIdleness(pipe *feed.Reader) {
	limit := s.flags.idleTimeout
	if limit == 0 {
		pipe.OnSilence(0, nil)
		return
	}
	pipe.OnSilence(limit, func() {
		s.callOff(&exitError{statusIdle, fmt.Errorf("idle timeout: no input for %v", limit)})
	})
}

func catchSignals() <-chan os.Signal {
	// By default SIGPIPE would skip all clean-up, and a child would inherit
	// signal.Ignore. Caught, it leaves the failed write to tell.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	return signals
}

// handleSignals passes signals on to the child. After the first, the session
// winds down by itself, unless it is stuck.
func (s *session) handleSignals(signals <-chan os.Signal) {
	for received := range signals {
		sig, _ := received.(syscall.Signal)
		status := statusSignal + int(sig)
		if s.callOff(&exitError{status: status}); s.child != nil {
			s.child.Stop(sig)
		}
		go s.giveUp(status)
	}
}

// giveUp ends a session that is stuck in a query that loops, or on an output
// that nobody reads.
func (s *session) giveUp(status int) {
	if s.child != nil {
		<-s.child.Exited()
	}
	time.Sleep(time.Second)
	s.endQuery()
	time.Sleep(2 * time.Second)

	time.AfterFunc(2*time.Second, func() { os.Exit(exiting(status)) }) // the rest may be stuck too
	if s.child != nil {
		_, _ = io.Copy(io.Discard, s.child.output) // this completes the log, as far as it can be
	}
	s.console.HideStatus()
	os.Exit(exiting(status))
}

// exiting is the last step before the process exits with status.
func exiting(status int) int {
	if status == statusSignal+int(syscall.SIGINT) {
		console.DieOfCtrlC()
	}
	return status
}
