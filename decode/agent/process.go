package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/pipe"
)

// killAfter is how long a process that was asked to stop has to do so.
const killAfter = 3 * time.Second

// A Process is a running agent, or another command.
type Process struct {
	cmd     *exec.Cmd
	family  *family
	orphans *orphanage // nil unless they are adopted
	stream  *io.PipeReader
	input   decode.Input

	exited  chan struct{}
	cleanUp sync.WaitGroup // copying stderr, and sweeping up
	stderr  tail

	mu      sync.Mutex
	stopped bool  // it has been asked to stop
	cause   error // why, unless it only lingered

	done chan struct{} // closed once all is over, and err is set
	err  error
}

// Decoder returns a Decoder of the process's output. That ends soon after the
// process does, even if a descendant still holds the pipe, and loses nothing
// however slowly it is read.
func (p *Process) Decoder() *decode.Decoder { return &decode.Decoder{Inputs: []decode.Input{p.input}} }

// Wait waits for the process and for what it left behind. Output that has not
// been read by then is dropped, though it still reaches the Log.
//
// It returns a *decode.Abort with the cause if the context ended or the process
// fell idle, and an *ExitError if it failed by itself. If an agent exits with 0
// all the same, it returns ErrNoResult or a *RunError.
func (p *Process) Wait() error {
	_ = p.stream.Close() // it never fails
	<-p.done
	return p.err
}

// Exited is closed once the process has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Signal sends a signal to the agent's process group, or to any other command alone.
func (p *Process) Signal(sig syscall.Signal) {
	select {
	case <-p.exited:
	default:
		p.family.signal(sig)
	}
}

// stop asks the process to end, and kills it if it has not soon done so. The
// cause is nil if it only lingers after its result.
func (p *Process) stop(cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cause == nil {
		p.cause = cause
	}
	select {
	case <-p.exited:
		return
	default:
	}
	if p.stopped {
		return
	}
	p.stopped = true
	sig := syscall.SIGTERM
	var passed *SignalError
	if errors.As(cause, &passed) {
		sig = passed.Signal
	}
	p.family.findDescendants(killsDaemons(cause))
	p.family.signal(sig)
	go func() {
		select {
		case <-p.exited:
		case <-time.After(killAfter):
			p.family.signal(syscall.SIGKILL)
		}
	}()
}

// killsDaemons reports whether the caller has decided that all is to end. Otherwise
// what has left the process's session may outlive it, as Cursor's worker-server does.
func killsDaemons(cause error) bool {
	return cause != nil && !errors.As(cause, new(*SignalError)) && !errors.Is(cause, decode.ErrIdle)
}

// sweep waits for the exit, and ends the outputs and what was left behind.
func (p *Process) sweep(outputs ...*pipe.Reader) {
	<-p.exited
	for _, output := range outputs {
		output.Finish()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.family.sweep()
}

func (p *Process) copyStderr(from *pipe.Reader, to io.Writer) {
	defer func() { _ = from.Close() }() // it never fails
	kept := io.TeeReader(from, &p.stderr)
	if to != nil {
		_, _ = io.Copy(to, kept)
	}
	_, _ = io.Copy(io.Discard, kept) // after an error too, or a full pipe would block the run
}

// A SignalError can be the cause of a context's end. Its signal is then passed on to
// the process in place of SIGTERM.
type SignalError struct{ Signal syscall.Signal }

func (e *SignalError) Error() string { return fmt.Sprintf("signal %d (%v)", e.Signal, e.Signal) }

// An ExitError is a process that failed by itself.
type ExitError struct {
	Status int            // as a shell gives it: 128 and the number, for a signal
	Signal syscall.Signal // 0 unless one ended it
	Stderr string         // its last lines
}

func (e *ExitError) Error() string {
	if e.Signal != 0 {
		return "was ended by " + (&SignalError{e.Signal}).Error()
	}
	return fmt.Sprintf("exited with status %d", e.Status)
}

// ErrNoResult means that an agent exited with 0, or lingered, without a result.
var ErrNoResult = errors.New("ended without a result")

// A RunError is an agent that exited with 0 although its last run failed.
type RunError struct{ Reason string }

func (e *RunError) Error() string { return "the run failed: " + e.Reason }

func (p *Process) exit() *ExitError {
	e := &ExitError{Status: p.cmd.ProcessState.ExitCode(), Stderr: p.stderr.String()}
	if ws, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && ws.Signaled() {
		e.Status, e.Signal = 128+int(ws.Signal()), ws.Signal()
	}
	return e
}

// failure returns why a process that has gone was cut off, or how it failed by itself.
func (p *Process) failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cause != nil {
		return decode.Stopped(p.cause)
	}
	if exit := p.exit(); !p.stopped && exit.Status != 0 {
		return exit
	}
	return nil
}

// lastWords says why a process that has gone may have left a run without its result.
func (p *Process) lastWords() string {
	exit := p.exit()
	if p.wasStopped() {
		return cmp.Or(exit.Stderr, "stopped: it stayed alive with no result to come")
	}
	return cmp.Or(exit.Stderr, "it "+exit.Error())
}

func (p *Process) wasStopped() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stopped
}
