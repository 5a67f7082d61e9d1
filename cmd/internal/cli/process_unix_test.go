//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
	l := &live{T: t, cmd: command(t, args...), hasAgent: steps != ""}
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

func TestOutputComesBeforeTheNextLineIsSent(t *testing.T) {
	t.Parallel()
	l := start(t, "", "text")
	l.send(initLine + deltaLine("Hel"))
	l.expect("Hel")
	l.send("[12:00] " + deltaLine("lo") + resultLine[:9])
	l.expect("lo")
	l.send(resultLine[9:])
	l.expect("\n")
	must(0, l.stdin.Close())
	l.end(0, "")

	for args, want := range map[string]string{"tools": "unfinished\tshell\tmake\t\n", "usage -q .status": "success\n", "-q .subtype": "init\nstarted\nsuccess\n"} {
		l := start(t, "", strings.Fields(args)...)
		l.send("[\n" + initLine + "," + callLine + "," + strings.Replace(resultLine, ",", ",\n", 1))
		l.expect(want)
		must(0, l.stdin.Close())
		l.end(0, "")
	}
}

func TestAChildThatWillNotEnd(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		steps, args string
		status      int
	}{
		"lingers":                     {"init say:hi result linger", "--grace 50ms -p x", 0},
		"lingers and ignores TERM":    {"deaf init say:hi result linger", "--grace 50ms -p x", 0},
		"lingers with stdout closed":  {"init say:hi close linger", "--grace 50ms -p x", 1},
		"is a command, given a grace": {"init say:hi result linger", "--grace 50ms -- fake", 0},
		"lingers past an idle limit":  {"init say:hi result linger", "--idle-timeout 3s -p x", 0},
		"goes silent":                 {"init say:hi linger", "--idle-timeout 3s -p x", 124},
		"leaves a descendant":         {"spawn:deaf,touch:up,linger await:up init say:hi result", "-p x", 0},
		"leaves one that talks":       {"init say:hi result spawn:chatter", "-- fake", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := start(t, c.steps, strings.Fields("text "+c.args)...)
			l.end(c.status, "hi\n")
			if strings.Contains(c.steps, "spawn:") {
				l.gone("descendant")
			}
		})
	}
}

func TestAnotherCommandIsWaitedForAndItsDescendantIsNot(t *testing.T) {
	t.Parallel()
	l := start(t, "spawn:await:stop init say:one result await:go init say:two result", "text", "--", "fake")
	l.expect("one\n")
	pid := must(strconv.Atoi(l.file("agent")))
	if must(syscall.Getpgid(pid)) != l.cmd.Process.Pid {
		t.Error("the command has a process group of its own")
	}
	l.touch("go")
	l.end(0, "\ntwo\n")
	l.touch("stop")
	l.gone("descendant")
}

func TestASlowReaderLosesNothingAndIsNotIdleness(t *testing.T) {
	t.Parallel()
	for _, lines := range []int{15_000, 60_000} { // the agent can exit before the reader starts, and cannot
		l := start(t, fmt.Sprintf("spawn:linger init count:%d result", lines), "text", "--idle-timeout", "2s", "--grace", "0", "-p", "x")
		time.Sleep(2500 * time.Millisecond) // this is the slowness
		l.end(0, counted(lines))
		l.gone("descendant")
	}
}

func TestAFloodOnStderrPassesWhole(t *testing.T) {
	t.Parallel()
	l := start(t, "flood init say:hi flood result", "text", "-p", "x")
	if l.end(0, "hi\n"); l.stderr.String() != strings.Repeat("a warning\n", 200_000) {
		t.Errorf("stderr has %d bytes", l.stderr.Len())
	}
}

func TestALongPrompt(t *testing.T) {
	t.Parallel()
	prompt := strings.Repeat("a line of a diff\n", 100_000)
	for steps, status := range map[string]int{"record init result": 0, "exit:9": 9} {
		l := start(t, steps, "text", "-p", "-")
		l.send(prompt)
		must(0, l.stdin.Close())
		if l.end(status, ""); status == 0 && l.file("stdin") != prompt {
			t.Errorf("the agent got %d bytes", len(l.file("stdin")))
		}
	}
}

func TestSignalsArePassedOn(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		l := start(t, "init trap", "text", "--log", "log", "-p", "x")
		l.expect("ready")
		must(0, l.cmd.Process.Signal(sig))
		l.end(128+int(sig), ", then "+sig.String()+"\n")
		ours := fmt.Sprintf(`{"type":"error","source":"cstream","session_id":"s-1","exit_status":0,"message":"stopped: signal %d (%v)"}`, sig, sig)
		if want := initLine + deltaLine("ready") + deltaLine(", then "+sig.String()) + ours + "\n"; l.file("log") != want {
			t.Errorf("the log is %q", l.file("log"))
		}
	}
}

func TestASignalEndsWhatIsStuck(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ steps, args, first, rest string }{
		"a pipe that stays open":   {"", "text", "hi", "\n"},
		"an agent that ignores it": {"deaf init say:hi linger", "text -p x", "hi", "\n"},
		"a query that loops":       {"", `-q if.type=="system"then"hi"|stderr|.,last(repeat(1))end`, "", "hi\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := start(t, c.steps, strings.Fields("--log log "+c.args)...)
			l.send(initLine + deltaLine("hi"))
			l.expect(c.first)
			eventually(t, "it has read", func() bool { return l.file("log") != "" })
			must(0, l.cmd.Process.Signal(syscall.SIGINT))
			l.end(130, c.rest)
		})
	}
	t.Run("an output that nobody reads", func(t *testing.T) {
		t.Parallel()
		l := start(t, "init count:16000 pid:done linger", "text", "--log", "log", "-p", "x")
		eventually(t, "the agent has said all", func() bool { return l.file("done") != "" })
		must(0, l.cmd.Process.Signal(syscall.SIGTERM))
		if status := statusOf(l.cmd.Wait()); status != 143 || strings.Count(l.file("log"), "\n") != 1+16000+1 {
			t.Errorf("status %d, and %d lines in the log", status, strings.Count(l.file("log"), "\n"))
		}
		l.gone("agent")
	})
}

func TestTheAgentDiesWithAKilledCstream(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can promise it")
	}
	t.Parallel()
	l := start(t, "deaf init say:hi linger", "text", "-p", "x")
	l.expect("hi")
	must(0, l.cmd.Process.Kill())
	l.end(-1, "")
}

func TestAClosedStdout(t *testing.T) {
	t.Parallel()
	for args, ending := range map[string]string{"text -p x": "linger", "text --log log -p x": "count:9000 result"} {
		l := start(t, "init say:a await:go say:b "+ending, strings.Fields(args)...)
		l.expect("a")
		must(0, l.stdout.Close())
		l.touch("go")
		if l.end(141, ""); l.stderr.Len() > 0 {
			t.Errorf("%s: stderr has %q", args, &l.stderr)
		}
		if ending != "linger" && !strings.HasSuffix(l.file("log"), resultLine) {
			t.Error("the run was cut short")
		}
	}
	l := start(t, "", "-n", "-q", "repeat(1)", data("demo.ndjson"))
	must(bufio.NewReader(l.stdout).ReadString('\n'))
	must(0, l.stdout.Close())
	l.end(141, "")
}

func TestIdleFIFO(t *testing.T) {
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "nobody-writes")
	must(0, syscall.Mkfifo(fifo, 0o600))
	start(t, "", "text", "--idle-timeout", "50ms", fifo).end(124, "")
}

func TestIdleStdin(t *testing.T) {
	t.Parallel()
	l := start(t, "", "text", "--idle-timeout", "1s")
	l.send(initLine + deltaLine("hi"))
	if l.end(124, "hi\n"); !strings.Contains(l.stderr.String(), "no input for 1s") {
		t.Errorf("stderr has %q", &l.stderr)
	}
}
