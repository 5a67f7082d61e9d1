//go:build unix

package cli_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A live is a running cstream process. The test writes its stdin and reads its stdout.
type live struct {
	*testing.T
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr strings.Builder

	hasAgent bool // cstream will start the stand-in agent
}

// start starts cstream with args. steps is the script for fakeAgent. If steps is empty, args must not
// start an agent.
func start(t *testing.T, steps string, args ...string) *live {
	return startCommand(t, steps, command(t, args...))
}

func startCommand(t *testing.T, steps string, cmd *exec.Cmd) *live {
	l := &live{T: t, cmd: cmd, hasAgent: steps != ""}
	r, w, err := os.Pipe() // unlike the pipe from StdoutPipe, this pipe can be read after Wait
	must(0, err)
	l.cmd.Env, l.cmd.Stdout, l.cmd.Stderr = append(os.Environ(), "FAKE=pid:agent "+steps), w, &l.stderr
	// If the tests run in a terminal, keep cstream out of its foreground process group.
	l.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	l.stdin, l.stdout = must(l.cmd.StdinPipe()), r
	must(0, l.cmd.Start())
	must(0, w.Close())
	return l
}

func (l *live) send(text string) { must(io.WriteString(l.stdin, text)) }

func (l *live) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(l.cmd.Dir, name)) // a file that does not exist yet reads as empty
	return string(text)
}

// agentsLog returns the log without the "record" lines that cstream adds.
func (l *live) agentsLog() string {
	return regexp.MustCompile(`(?m)^\{"type":"record",.*\n`).ReplaceAllString(l.file("log"), "")
}

func (l *live) touch(name string) { must(0, os.WriteFile(filepath.Join(l.cmd.Dir, name), nil, 0o644)) }

// expect waits for the next len(want) bytes of stdout, and fails the test unless they equal want.
func (l *live) expect(want string) {
	l.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(l.stdout, got); err != nil || string(got) != want {
		l.Fatalf("got %q (%v), want %q", got[:n], err, want)
	}
}

// end waits for cstream to exit, and checks its status and the rest of its stdout. It also checks that
// the agent, if there is one, has exited.
func (l *live) end(status int, stdout string) {
	l.Helper()
	rest, _ := io.ReadAll(l.stdout) // the test may have closed it
	if got := statusOf(l.cmd.Wait()); got != status || string(rest) != stdout {
		l.Errorf("status %d, stdout %.200q, stderr %.300q; want %d, %.200q", got, rest, &l.stderr, status, stdout)
	}
	if l.hasAgent {
		l.gone("agent")
	}
}

// gone waits until a process has exited. The named file must exist and hold the process's ID.
func (l *live) gone(file string) {
	l.Helper()
	pid, err := strconv.Atoi(l.file(file))
	if err != nil {
		l.Fatalf("the %s left no process id: %v", file, err)
	}
	eventually(l.T, "the "+file+" is gone", func() bool {
		// A zombie counts as exited, since a container may have no init process to reap it.
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience / 2); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until ", what)
		}
	}
}

func counted(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintln(&b, i)
	}
	return b.String()
}

// detach takes the stand-in out of its process group, as a daemon does.
func detach() { must(syscall.Setsid()) }
