package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/pipe"
)

// killAfter is how long a process has to exit after it is asked to stop, before it is killed.
const killAfter = 3 * time.Second

// A Process is a running agent, or another command.
type Process struct {
	cmd     *exec.Cmd
	tree    *processTree
	orphans *reaper // nil unless Config.Adopt is in effect
	stream  *io.PipeReader
	input   decode.Input

	recorder *recorder               // nil if nothing is recorded
	check    atomic.Pointer[Process] // the check that was started last

	exited  chan struct{}
	cleanUp sync.WaitGroup // waits for copyStderr and cleanUpAfterExit
	stderr  tail

	mu      sync.Mutex
	stopped bool  // the process has been asked to stop
	cause   error // why it was stopped; nil if it only outlived its result

	done chan struct{} // closed once the process and its output have ended, and err is set
	err  error
}

// Decoder returns a Decoder of the process's output. The output ends soon after the process exits,
// even if a descendant still holds the pipe. Nothing is lost, however slowly the output is read.
func (p *Process) Decoder() *decode.Decoder { return &decode.Decoder{Inputs: []decode.Input{p.input}} }

// Wait waits until the process has exited and the processes that it left behind have been killed.
// Output that has not been read yet is dropped, though it still reaches the Log.
//
// If the context ended or IdleTimeout passed, Wait returns a *decode.Abort with the cause. If the
// process failed by itself, it returns an *ExitError. If an agent exits with 0 although its last
// run did not succeed, it returns ErrNoResult or a *RunError.
func (p *Process) Wait() error {
	_ = p.stream.Close() // it never fails
	<-p.done
	return p.err
}

// Exited returns a channel that is closed once the process has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Signal sends a signal to the process. For an agent, the whole process group gets the signal. While a
// command started by Check is running, that command's process group gets the signal instead.
func (p *Process) Signal(sig syscall.Signal) {
	select {
	case <-p.exited:
		if check := p.check.Load(); check != nil {
			check.Signal(sig)
		}
	default:
		p.tree.signal(sig)
	}
}

// stop asks the process to exit, and kills it if it is still alive after killAfter. The cause is
// nil if the process has only outlived its result.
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
	p.tree.findDescendants(killsDaemons(cause))
	p.tree.signal(sig)
	go func() {
		select {
		case <-p.exited:
		case <-time.After(killAfter):
			p.tree.signal(syscall.SIGKILL)
		}
	}()
}

// killsDaemons reports whether stopping the process for this cause also kills its daemons. It does if the
// caller ended the context, unless the cause is a SignalError. After a signal, an idle timeout or the
// grace period, a process that has left the session may keep running, as Cursor's worker-server does.
func killsDaemons(cause error) bool {
	return cause != nil && !errors.As(cause, new(*SignalError)) && !errors.Is(cause, decode.ErrIdle)
}

// cleanUpAfterExit waits for the process to exit. It then finishes the outputs, and ends the
// processes that were left behind.
func (p *Process) cleanUpAfterExit(outputs ...*pipe.Reader) {
	<-p.exited
	for _, output := range outputs {
		output.Finish()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tree.killRemaining()
}

// finish waits for the process and its clean-up, and returns its failure.
func (p *Process) finish(ctx context.Context) error {
	p.cleanUp.Wait()
	failure := p.failure()
	if killsDaemons(context.Cause(ctx)) {
		p.orphans.killRemaining()
	}
	p.orphans.close()
	return failure
}

func (p *Process) copyStderr(from *pipe.Reader, to io.Writer) {
	defer func() { _ = from.Close() }() // it never fails
	kept := io.TeeReader(from, &p.stderr)
	if to != nil {
		_, _ = io.Copy(to, kept)
	}
	_, _ = io.Copy(io.Discard, kept) // keep reading after a write error, or a full pipe would block the run
}

// A SignalError can be given as the cause when the context is cancelled. The process then gets this
// signal instead of SIGTERM.
type SignalError struct{ Signal syscall.Signal }

func (e *SignalError) Error() string { return fmt.Sprintf("signal %d (%v)", e.Signal, e.Signal) }

// An ExitError means that the process failed by itself.
type ExitError struct {
	Status int            // as a shell reports it: for a signal, 128 plus its number
	Signal syscall.Signal // 0 unless a signal ended the process
	Stderr string         // the last lines of stderr
}

func (e *ExitError) Error() string {
	if e.Signal != 0 {
		return "was ended by " + (&SignalError{e.Signal}).Error()
	}
	return fmt.Sprintf("exited with status %d", e.Status)
}

// ErrNoResult means that an agent gave no result, and either exited with 0 or was stopped after
// Grace.
var ErrNoResult = errors.New("ended without a result")

// A RunError means that an agent exited with 0 although its last run failed.
type RunError struct{ Reason string }

func (e *RunError) Error() string { return "the run failed: " + e.Reason }

func (p *Process) exit() *ExitError {
	e := &ExitError{Status: p.cmd.ProcessState.ExitCode(), Stderr: display.LastLines(p.stderr.String(), stderrLines)}
	if ws, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && ws.Signaled() {
		e.Status, e.Signal = 128+int(ws.Signal()), ws.Signal()
	}
	return e
}

// failure returns why the process was stopped, or how it failed by itself, or nil. The process must
// have exited.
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

// exitReason returns the error text for the runs that have no result. The process must have exited.
func (p *Process) exitReason() string {
	exit := p.exit()
	if p.wasStopped() {
		return cmp.Or(exit.Stderr, "stopped: it kept running, although no result could follow")
	}
	return cmp.Or(exit.Stderr, "it "+exit.Error())
}

func (p *Process) wasStopped() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stopped
}
