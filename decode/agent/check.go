package agent

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/cstream/cstream/decode/internal/journal"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/pipe"
)

// maxCheckOutput is how many bytes are kept from the end of a check's output.
const maxCheckOutput = 64 << 10

// Check runs a command through the system's shell, in the run's folder and with no stdin. The command
// is stopped when ctx ends. Any processes that it leaves behind in its process group are killed.
//
// Check needs a Config with a Record, and must be called after Wait.
func (p *Process) Check(ctx context.Context, command string) wire.Check {
	began, output := time.Now(), tail{limit: maxCheckOutput}
	err := context.Cause(ctx)
	if err == nil {
		err = p.runCheck(ctx, command, &output)
	}
	check := wire.Check{Command: command, Duration: time.Since(began)}
	switch {
	case err == nil:
		return check
	case ctx.Err() != nil:
		check.Failure = "was stopped: " + context.Cause(ctx).Error()
	case errors.As(err, new(*ExitError)):
		check.Failure = err.Error()
	default:
		check.Failure = "could not be started: " + err.Error()
	}
	check.Output = output.String()
	return check
}

func (p *Process) runCheck(ctx context.Context, command string, output io.Writer) error {
	config := p.recorder.config
	dir, err := p.recorder.localFolder()
	if err != nil {
		return err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	check := &Process{cmd: shellCommand(command), exited: make(chan struct{})}
	check.cmd.Dir, check.cmd.Env, check.cmd.Stdout, check.cmd.Stderr = dir, config.Env, w, w
	err = check.run(true, config.Adopt)
	closeAll(w)
	if err != nil {
		closeAll(r)
		return err
	}
	p.check.Store(check)
	defer context.AfterFunc(ctx, func() { check.stop(context.Cause(ctx)) })()

	from := pipe.New(r)
	check.cleanUp.Go(func() { check.cleanUpAfterExit(from) })
	_, _ = io.Copy(output, from) // a read error only shortens the output
	_ = from.Close()             // it never fails
	return check.finish(ctx)
}

// localFolder returns the run's folder on this machine. If the stream names a folder that is not on
// this machine, as in a container, the folder in which the process was started stands for it.
func (r *recorder) localFolder() (string, error) {
	if info, err := os.Stat(r.movedTo); err == nil && info.IsDir() {
		return r.movedTo, nil
	}
	if r.start.Cwd == "" {
		return "", r.snapshotErr
	}
	return r.start.Cwd, nil
}

// LogVerdict writes v to the Log. If Record.VerdictFollows is set, call LogVerdict once, after Wait.
func (p *Process) LogVerdict(v wire.Verdict) {
	if r := p.recorder; r != nil && len(r.runs) > 0 {
		r.relay.add(journal.Verdict(r.runs[len(r.runs)-1].SessionID, v))
	}
}
