package snapshot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// This file is the only place that starts git. None of the commands reads the content of a work
// tree, so none runs a filter.

type git struct {
	program string // looked up once, so that a git which appears on the PATH later is not run
	missing error
	env     []string
}

// findGit looks git up. It never fails: if git is missing, each command fails instead.
func findGit(env []string) *git {
	program, err := exec.LookPath("git")
	if env == nil {
		env = os.Environ()
	}
	// GIT_DIR, GIT_INDEX_FILE and the like are meant for another command.
	env = slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	return &git{program, err, append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_FLUSH=1", "LC_ALL=C")}
}

// command returns a git command that runs in the repository.
//
// With --git-dir, git also opens a repository that belongs to another user. By default git refuses
// such a repository because its configuration can name programs, but no such program is run here.
func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
	safely := []string{"--no-pager", "--no-replace-objects", "--git-dir=" + r.gitDir, "--work-tree=.", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, r.git.program, append(safely, args...)...)
	cmd.Dir, cmd.Env, cmd.Err = r.dir, slices.Clip(r.git.env), r.git.missing
	if args[0] == "cat-file" { // cat-file needs no work tree, and the run may have removed the tree
		cmd.Dir = r.gitDir
	}
	shieldFromCtrlC(cmd)
	return cmd
}

// output runs a command to its end.
func (r *repository) output(ctx context.Context, stdin []byte, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := r.command(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_FLUSH=0")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", gitError(ctx, args[0], &stderr, err)
	}
	return stdout.String(), nil
}

// outputLine returns a command's one line of output, or "" if the command fails.
func (r *repository) outputLine(ctx context.Context, args ...string) string {
	line, _ := r.output(ctx, nil, args...)
	return strings.TrimSuffix(line, "\n")
}

func gitError(ctx context.Context, command string, stderr *strings.Builder, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	return fmt.Errorf("git %s failed: %s", command, cmp.Or(reason, err.Error()))
}

// A batchCommand is a long-lived git command that answers one question at a time. The zero value
// has not been started.
type batchCommand struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	answers *bufio.Reader
	stderr  strings.Builder
}

// ask writes a question to the command, and calls read to parse the answer. It starts the command
// if necessary.
func (b *batchCommand) ask(ctx context.Context, r *repository, args []string, question string, read func(*bufio.Reader) error) error {
	var err error
	if b.cmd == nil {
		err = b.start(r.command(ctx, args...))
	}
	if err == nil {
		_, err = io.WriteString(b.stdin, question)
	}
	if err == nil {
		err = read(b.answers)
	}
	if err != nil {
		b.close()
		return gitError(ctx, args[0], &b.stderr, err)
	}
	return nil
}

func (b *batchCommand) start(cmd *exec.Cmd) error {
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	b.stderr.Reset()
	cmd.Stderr = &b.stderr
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.stdin, b.answers = cmd, stdin, bufio.NewReader(stdout)
	return nil
}

func (b *batchCommand) close() {
	if b.cmd != nil {
		_ = b.cmd.Process.Kill() // safe, since it writes no files; it may be in the middle of an answer
		_ = b.cmd.Wait()
		b.cmd = nil
	}
}
