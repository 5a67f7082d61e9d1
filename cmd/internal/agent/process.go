package agent

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cstream/cstream/cmd/internal/feed"
)

// killAfter is how long a process that was asked to stop has to do so.
const killAfter = 3 * time.Second

// A Process is a running Command.
type Process struct {
	// Stdout ends soon after the process does, even if a descendant still holds
	// the pipe, and loses nothing however slowly it is read.
	Stdout *feed.Reader

	cmd     *exec.Cmd
	family  family
	exited  chan struct{}
	stopped atomic.Bool
	chores  sync.WaitGroup // copying stderr, and sweeping up
}

// Start starts c, and copies its stderr to stderr.
func Start(c Command, stderr io.Writer) (*Process, error) {
	p := &Process{cmd: exec.Command(c.Name, c.Args...), exited: make(chan struct{})}
	p.cmd.SysProcAttr = attributes(c.IsAgent)
	// The pipes are our own, since those of package exec either lose output or
	// wait for every descendant.
	outR, outW, outErr := os.Pipe()
	errR, errW, errErr := os.Pipe()
	if err := errors.Join(outErr, errErr); err != nil {
		return nil, err
	}
	defer closeAll(outW, errW)
	p.cmd.Stdout, p.cmd.Stderr = outW, errW
	if err := p.connectStdin(c); err != nil {
		return nil, err
	}

	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		err := p.cmd.Start()
		if err == nil {
			p.family = familyOf(p.cmd.Process, c.IsAgent)
		}
		if started <- err; err == nil {
			_ = p.cmd.Wait() // Wait reads the status from ProcessState
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		closeAll(outR, errR)
		return nil, err
	}

	p.Stdout = feed.New(outR)
	errs := feed.New(errR)
	p.chores.Add(2)
	go func() {
		defer p.chores.Done()
		if _, err := io.Copy(stderr, errs); err != nil {
			_, _ = io.Copy(io.Discard, errs) // or a full pipe would block the run
		}
	}()
	go func() {
		defer p.chores.Done()
		<-p.exited
		p.Stdout.Finish()
		errs.Finish()
		p.family.sweep()
	}()
	return p, nil
}

func (p *Process) connectStdin(c Command) error {
	if c.Prompt == "" {
		if c.Stdin != nil {
			p.cmd.Stdin = c.Stdin
		}
		return nil
	}
	w, err := p.cmd.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		// An agent that exits before it has read its prompt says why itself.
		_, _ = io.WriteString(w, c.Prompt)
		_ = w.Close()
	}()
	return nil
}

// Stop passes a signal on, and kills the process if it has not soon exited.
// It does not wait.
func (p *Process) Stop(sig syscall.Signal) {
	select {
	case <-p.exited:
		return
	default:
	}
	first := p.stopped.CompareAndSwap(false, true)
	if p.family.signal(sig); !first {
		return
	}
	go func() {
		select {
		case <-p.exited:
		case <-time.After(killAfter):
			p.family.signal(syscall.SIGKILL)
		}
	}()
}

// Exited is closed once the process has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Wait waits for the process, its stderr and what it left behind. It returns
// the exit status, or else the signal that ended it, or neither if Stop did.
func (p *Process) Wait() (status int, sig syscall.Signal) {
	if p.chores.Wait(); p.stopped.Load() {
		return 0, 0
	}
	if ws, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && ws.Signaled() {
		return 0, ws.Signal()
	}
	return p.cmd.ProcessState.ExitCode(), 0
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // nothing was written through them
	}
}
