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

// A live is cstream while it runs, with its stdin and stdout in the test's hands.
type live struct {
	*testing.T
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr strings.Builder

	hasAgent bool // cstream is to start the stand-in
}

// start runs cstream, with the stand-in agent set to take steps. With no steps,
// args must start no agent.
func start(t *testing.T, steps string, args ...string) *live {
	return startCommand(t, steps, command(t, args...))
}

func startCommand(t *testing.T, steps string, cmd *exec.Cmd) *live {
	l := &live{T: t, cmd: cmd, hasAgent: steps != ""}
	r, w, err := os.Pipe() // unlike StdoutPipe's, it can be read after Wait
	must(0, err)
	l.cmd.Env, l.cmd.Stdout, l.cmd.Stderr = append(os.Environ(), "FAKE=pid:agent "+steps), w, &l.stderr
	l.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of the foreground, if the tests have a terminal
	l.stdin, l.stdout = must(l.cmd.StdinPipe()), r
	must(0, l.cmd.Start())
	must(0, w.Close())
	return l
}

func (l *live) send(text string) { must(io.WriteString(l.stdin, text)) }

func (l *live) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(l.cmd.Dir, name)) // one that is not there yet is empty
	return string(text)
}

// agentsLog returns the log without the lines of the record.
func (l *live) agentsLog() string {
	return regexp.MustCompile(`(?m)^\{"type":"record",.*\n`).ReplaceAllString(l.file("log"), "")
}

func (l *live) touch(name string) { must(0, os.WriteFile(filepath.Join(l.cmd.Dir, name), nil, 0o644)) }

// expect waits for the next bytes of stdout.
func (l *live) expect(want string) {
	l.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(l.stdout, got); err != nil || string(got) != want {
		l.Fatalf("got %q (%v), want %q", got[:n], err, want)
	}
}

// end waits for cstream, and checks that the agent, if any, has not outlived it.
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

// gone waits for the end of the process whose id is in a file, which must exist.
func (l *live) gone(file string) {
	l.Helper()
	pid, err := strconv.Atoi(l.file(file))
	if err != nil {
		l.Fatalf("the %s left no process id: %v", file, err)
	}
	eventually(l.T, "the "+file+" is gone", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // in a container nobody may reap it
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
