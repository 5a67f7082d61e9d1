package agent

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/pipe"
)

// Start starts the program. When ctx ends, the program is stopped along with the processes that it
// started. The caller may read the Process's Decoder, and must then call Wait.
func Start(ctx context.Context, c Config) (*Process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	args, err := c.FullArgs()
	if err != nil {
		return nil, err
	}
	var r *recorder
	if c.Record != nil {
		if r = newRecorder(ctx, &c); ctx.Err() != nil {
			r.close()
			return nil, context.Cause(ctx)
		}
	}
	p := &Process{recorder: r, stderr: tail{limit: stderrBytes}, exited: make(chan struct{}), done: make(chan struct{})}
	stdout, stderr, err := p.spawn(&c, args)
	if err != nil {
		r.close()
		return nil, startError(&c, err)
	}

	if c.Grace == 0 && c.Agent() != nil {
		c.Grace = DefaultGrace
	}
	var stream *io.PipeWriter
	p.stream, stream = io.Pipe()
	p.input = decode.Input{
		Input: wire.Input{Name: "-", Prompt: c.Prompt, Dir: c.inDir(".")},
		Open:  func() (io.ReadCloser, error) { return io.NopCloser(p.stream), nil },
	}
	if r != nil {
		p.input.Prompt, p.input.IsRecording = "", true
	}
	p.cleanUp.Go(func() { p.copyStderr(stderr, c.Stderr) })
	p.cleanUp.Go(func() { p.cleanUpAfterExit(stdout, stderr) })
	go p.supervise(ctx, &c, r, stdout, stream)
	return p, nil
}

func (p *Process) spawn(c *Config, args []string) (stdout, stderr *pipe.Reader, err error) {
	path, err := c.find()
	if err != nil {
		return nil, nil, err
	}
	isAgent := c.Agent() != nil
	p.cmd, err = command(path, args, isAgent)
	if err != nil {
		return nil, nil, err
	}
	// The pipes are made here, since the pipes of package exec either lose output or wait for every
	// descendant.
	outR, outW, outErr := os.Pipe()
	errR, errW, errErr := os.Pipe()
	defer closeAll(outW, errW)
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = c.Dir, c.Env, outW, errW
	err = cmp.Or(outErr, errErr)
	if err == nil {
		err = p.connectStdin(c)
	}
	if err == nil {
		err = p.run(isAgent, c.Adopt)
	}
	if err != nil {
		closeAll(outR, errR)
		return nil, nil, err
	}
	return pipe.New(outR), pipe.New(errR), nil
}

func (p *Process) connectStdin(c *Config) error {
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
	go func(prompt string) {
		// Errors are ignored: an agent that exits before it has read its prompt reports the reason
		// itself.
		_, _ = io.WriteString(w, prompt)
		_ = w.Close()
	}(c.Prompt)
	return nil
}

// run starts the command, and closes p.exited when it has exited.
func (p *Process) run(hasGroup, adopts bool) error {
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that started the child ends, so keep
		// this thread alive.
		runtime.LockOSThread()
		if adopts {
			p.orphans = adopt()
		}
		if err := p.cmd.Start(); err != nil {
			p.orphans.close()
			started <- err
			return
		}
		p.tree = newProcessTree(p.cmd.Process, hasGroup)
		p.orphans.reap(p.cmd.Process.Pid)
		started <- nil
		_ = p.cmd.Wait() // the status is in its ProcessState
		close(p.exited)
	}()
	return <-started
}

func startError(c *Config, err error) error {
	var lookUp *exec.Error
	if errors.As(err, &lookUp) {
		err = lookUp.Err
	}
	var failed *fs.PathError
	if errors.As(err, &failed) && failed.Op != "chdir" {
		err = failed.Err
	}
	if c.Program != "" {
		return &StartError{c.Program, err}
	}
	return &StartError{strings.Join(c.Agent().Programs, "/"), err}
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // nothing was written through them
	}
}
