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

// This file is the one place that starts git. Its commands read no work tree's content,
// so they run no filter.

type git struct {
	program string // found once, so that one which appears later is not run
	missing error
	env     []string
}

// findGit never fails. If git is missing, each command does.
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

// command returns git for the repository.
//
// Given --git-dir, git also opens a repository that belongs to another user. It refuses those
// by default because their configuration can name programs, and none of those is run here.
func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
	safely := []string{"--no-pager", "--no-replace-objects", "--git-dir=" + r.gitDir, "--work-tree=.", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, r.git.program, append(safely, args...)...)
	cmd.Dir, cmd.Env, cmd.Err = r.dir, slices.Clip(r.git.env), r.git.missing
	if args[0] == "cat-file" { // it needs no work tree, which the run may have removed
		cmd.Dir = r.gitDir
	}
	shield(cmd)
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

// answer returns a command's one line, or "" if it has none to give.
func (r *repository) answer(ctx context.Context, args ...string) string {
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

// A dialogue is a git command that answers one question at a time. The zero value is
// one that has not started.
type dialogue struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	answers *bufio.Reader
	stderr  strings.Builder
}

// ask starts the command if need be, puts a question, and has read take the answer.
func (d *dialogue) ask(ctx context.Context, r *repository, args []string, question string, read func(*bufio.Reader) error) error {
	var err error
	if d.cmd == nil {
		err = d.start(r.command(ctx, args...))
	}
	if err == nil {
		_, err = io.WriteString(d.stdin, question)
	}
	if err == nil {
		err = read(d.answers)
	}
	if err != nil {
		d.close()
		return gitError(ctx, args[0], &d.stderr, err)
	}
	return nil
}

func (d *dialogue) start(cmd *exec.Cmd) error {
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	d.stderr.Reset()
	cmd.Stderr = &d.stderr
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	d.cmd, d.stdin, d.answers = cmd, stdin, bufio.NewReader(stdout)
	return nil
}

func (d *dialogue) close() {
	if d.cmd != nil {
		_ = d.cmd.Process.Kill() // it only reads, and may be in the middle of an answer
		_ = d.cmd.Wait()
		d.cmd = nil
	}
}
