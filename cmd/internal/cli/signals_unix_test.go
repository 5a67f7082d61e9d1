//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCtrlZSuspendsTheAgentAndIsNotIdleness(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	t.Parallel()
	l := start(t, "init say:hi await:go result", "text", "--idle-timeout", "2s", "-p", "x")
	l.expect("hi")
	must(0, l.cmd.Process.Signal(syscall.SIGTSTP))
	for _, pid := range []string{l.file("agent"), strconv.Itoa(l.cmd.Process.Pid)} {
		eventually(t, pid+" is suspended", func() bool { return strings.Contains(string(must(os.ReadFile("/proc/"+pid+"/stat"))), ") T ") })
	}
	time.Sleep(2500 * time.Millisecond)
	must(0, l.cmd.Process.Signal(syscall.SIGCONT))
	time.Sleep(200 * time.Millisecond) // give a wrong idle timeout the time to fire
	l.touch("go")
	l.end(0, "\n")
}

func TestASignalThatWasIgnoredStaysSo(t *testing.T) {
	t.Parallel()
	cmd := command(t, "-c", `trap '' HUP INT; exec cstream text -p x`)
	cmd.Path = must(exec.LookPath("sh"))
	l := startCommand(t, "init say:hi await:go say:! result", cmd)
	l.expect("hi")
	must(0, l.cmd.Process.Signal(syscall.SIGHUP))
	must(0, l.cmd.Process.Signal(syscall.SIGINT))
	l.touch("go")
	l.end(0, "!\n")
}

func TestSignalsArePassedOn(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		l := start(t, "init trap", "text", "--log", "log", "-p", "x")
		l.expect("ready")
		must(0, l.cmd.Process.Signal(sig))
		l.end(128+int(sig), ", then "+sig.String()+"\n")
		ours := fmt.Sprintf(`{"type":"error","source":"cstream","session_id":"s-1","exit_status":0,"message":"stopped: signal %d (%v)"}`, sig, sig)
		if want := initLine + deltaLine("ready") + deltaLine(", then "+sig.String()) + ours + "\n"; l.agentsLog() != want {
			t.Errorf("the log is %q", l.agentsLog())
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
			eventually(t, "it has read", func() bool { return l.agentsLog() != "" })
			must(0, l.cmd.Process.Signal(syscall.SIGINT))
			l.end(130, c.rest)
		})
	}
	t.Run("an output that nobody reads", func(t *testing.T) {
		t.Parallel()
		// 200 KB is enough to block cstream on its unread stdout, but not enough to block the agent.
		l := start(t, "init kilobytes:200 pid:done linger", "text", "--log", "log", "-p", "x")
		eventually(t, "the agent has said all", func() bool { return l.file("done") != "" })
		must(0, l.cmd.Process.Signal(syscall.SIGTERM))
		if status := statusOf(l.cmd.Wait()); status != 143 || strings.Count(l.agentsLog(), "\n") != 1+200+1 {
			t.Errorf("status %d, and %d lines in the log", status, strings.Count(l.agentsLog(), "\n"))
		}
		l.gone("agent")
	})
}

func TestAJobsFilesAreWrittenThoughNobodyReadsTheOutput(t *testing.T) {
	t.Parallel()
	l := start(t, "init kilobytes:200 pid:done linger", "text", "--report", "report.md", "-p", "x")
	eventually(t, "the agent has said all", func() bool { return l.file("done") != "" })
	must(0, l.cmd.Process.Signal(syscall.SIGTERM))
	if status := statusOf(l.cmd.Wait()); status != 143 || !strings.Contains(l.file("report.md"), "stopped: signal 15") {
		t.Errorf("status %d, and the report is %.200q", status, l.file("report.md"))
	}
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
