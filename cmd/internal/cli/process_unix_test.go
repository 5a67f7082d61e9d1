//go:build unix

package cli_test

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cstream/cstream/bench/gen"
)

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
		"lacks its last newline":      {"init say:hi bare-result linger", "--grace 50ms -p x", 0},
		"ends a thought late":         {`init say:hi result line:{"type":"thinking","subtype":"completed"} linger`, "--grace 50ms -p x", 0},
		"goes on with notices":        {`init say:hi result repeat:{"type":"connection","subtype":"reconnecting"}`, "--grace 200ms -p x", 0},
		"follows a dead run":          {`init init say:hi result linger`, "--grace 50ms -- fake", 1},
		"talks past its time limit":   {`init say:hi repeat:{"type":"thinking","subtype":"delta","text":"."}`, "--timeout 3s -p x", 124},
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

func TestAnAgentThatOnlyReportsAnError(t *testing.T) {
	t.Parallel()
	l := start(t, `line:{"type":"error","message":"no-credit"} linger`, "text", "--grace", "50ms", "-p", "x")
	if l.end(1, ""); !strings.Contains(l.stderr.String(), "no-credit") {
		t.Errorf("stderr has %q", &l.stderr)
	}
}

func TestARunThatGoesOnCallsOffTheGrace(t *testing.T) {
	t.Parallel()
	waiting := `line:{"type":"system","subtype":"init","claude_code_version":"2"} ` +
		`line:{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{}}]}} ` +
		`line:{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]},"tool_use_result":{"backgroundTaskId":"b"}} ` +
		`line:{"type":"result","subtype":"success","result":"waiting","modelUsage":{}}`
	done := `line:{"type":"system","subtype":"task_notification","tool_use_id":"1","status":"completed"} ` +
		`line:{"type":"system","subtype":"init","claude_code_version":"2"} line:{"type":"result","subtype":"success","result":"done","modelUsage":{}}`
	for agent, steps := range map[string]string{
		"agent":  `line:` + strings.TrimSpace(resultLine) + `{"type":"system","subtype":"init","session_id":"s-1"} touch:paused await:go say:done result`,
		"claude": waiting + " touch:paused await:go " + done,
		"fake": `init line:{"type":"system","subtype":"init","session_id":"s-2"} line:{"type":"result","subtype":"success","session_id":"s-2"} ` +
			`touch:paused await:go say:done result`,
	} {
		l := start(t, steps+" linger", "text", "--final", "--grace", "50ms", "--agent", agent, "-p", "x")
		eventually(t, "it pauses", func() bool { return must(filepath.Glob(filepath.Join(l.cmd.Dir, "paused"))) != nil })
		time.Sleep(500 * time.Millisecond) // the agent is silent for much longer than --grace
		l.touch("go")
		l.end(0, "done\n")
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
	// With the smaller count, the agent can exit before the test reads anything. With the larger count,
	// the agent blocks on a full pipe.
	for _, lines := range []int{15_000, 60_000} {
		l := start(t, fmt.Sprintf("spawn:linger init count:%d result", lines), "text", "--idle-timeout", "2s", "--grace", "0", "-p", "x")
		time.Sleep(2500 * time.Millisecond) // read nothing for longer than --idle-timeout
		l.end(0, counted(lines))
		l.gone("descendant")
	}
}

func TestWaitingForASlowReaderOfAnyCommandIsNotIdleness(t *testing.T) {
	t.Parallel()
	l := start(t, "", "--verbatim", "-q", ". - 1", "--idle-timeout", "2s", "--", "seq", "100000")
	time.Sleep(2500 * time.Millisecond) // read nothing for longer than --idle-timeout
	l.end(0, counted(100_000))
}

func TestAGzippedStreamIsShownBeforeItsWriterExits(t *testing.T) {
	t.Parallel()
	l := start(t, "", "text")
	zipper := gzip.NewWriter(l.stdin)
	must(io.WriteString(zipper, initLine+deltaLine("hi")+resultLine))
	must(0, zipper.Close())
	l.expect("hi\n")
	must(0, l.stdin.Close())
	l.end(0, "")
}

func TestAClosedStderrIsNoFault(t *testing.T) {
	t.Parallel()
	r, w, err := os.Pipe()
	must(0, cmp.Or(err, r.Close()))
	cmd := command(t, "text", "-p", "x")
	cmd.Env, cmd.Stderr = append(os.Environ(), "FAKE=flood line:prose init say:hi result"), w
	if out, err := cmd.Output(); err != nil || string(out) != "hi\n" {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestAGateStopsTheAgentWithAllThatItStarted(t *testing.T) {
	t.Parallel()
	for gate, reason := range map[string]string{
		"--max-calls=0":              "stopped: --max-calls 0: the run began call 1: shell make",
		`--stop-if=.command=="make"`: "stopped: --stop-if is true of the call shell make",
	} {
		l := start(t, "init spawn:detach,deaf,touch:up,linger await:up say:hi call linger", "text", "--log", "log", gate, "-p", "x")
		l.end(3, "hi\n")
		l.gone("descendant")
		ours := `{"type":"error","source":"cstream","session_id":"s-1","exit_status":143,"message":"` + reason + "\"}\n"
		if l.agentsLog() != initLine+deltaLine("hi")+callLine+ours {
			t.Errorf("the log is %q", l.agentsLog())
		}
	}
}

func TestAGateStopsADaemonWhoseParentHasGone(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lets cstream adopt such a process")
	}
	const script = "(env -i setsid sleep 99 >/dev/null 2>&1 & printf $! >daemon); exec fake"
	l := start(t, "init say:hi call linger", "text", "--max-calls=0", "--", "sh", "-c", script)
	l.end(3, "hi\n")
	l.gone("daemon")
}

func TestAnOrphanThatExitsIsReaped(t *testing.T) {
	t.Parallel()
	const script = `(sleep 0.05 & printf $! >orphan); while kill -0 $(cat orphan) 2>/dev/null; do sleep 0.01; done; exec fake`
	start(t, "init say:hi result", "text", "--", "sh", "-c", script).end(0, "hi\n")
}

func TestAGateSparesAChildThatCstreamInherited(t *testing.T) {
	t.Parallel()
	cmd := command(t)
	cmd.Path, cmd.Args = must(exec.LookPath("sh")), []string{"sh", "-c", "sleep 99 >/dev/null 2>&1 & printf $! >other; exec cstream text --max-calls=0 -p x"}
	l := startCommand(t, "init say:hi call linger", cmd)
	l.end(3, "hi\n")
	pid := must(strconv.Atoi(l.file("other")))
	if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); strings.Contains(string(stat), ") Z ") || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Error("it was ended")
	}
}

func TestAGateActsWhileTheOutputIsBlocked(t *testing.T) {
	t.Parallel()
	l := start(t, "init count:60000 call linger", "text", "--stop-if", `.command == "make"`, "-p", "x")
	eventually(t, "the agent starts", func() bool { return l.file("agent") != "" })
	l.gone("agent")
	l.end(3, counted(60000))
}

func TestAReaderThatLeavesAQueueGives141(t *testing.T) {
	t.Parallel()
	l := start(t, "init count:60000 result", "text", "--max-calls=9", "-p", "x")
	eventually(t, "the agent starts", func() bool { return l.file("agent") != "" })
	l.gone("agent")
	must(0, l.stdout.Close())
	l.end(141, "")
}

func TestGraceWaitsForTheNextMessageOnStdin(t *testing.T) {
	t.Parallel()
	l := start(t, "init say:one result await:go init say:two result linger", "text", "--final", "--grace", "50ms", "--", "claude", "--input-format", "stream-json")
	l.expect("one\n")
	time.Sleep(500 * time.Millisecond) // the agent is silent for much longer than --grace
	l.touch("go")
	l.expect("\ntwo\n")
	must(0, l.stdin.Close())
	l.end(0, "")
}

func TestProcessesCanShareALog(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "shared.ndjson")
	var all []byte
	var writers sync.WaitGroup
	for seed := range uint64(8) {
		stream := gen.Stream(gen.Tools, seed, 2<<20) // its lines are longer than a pipe's buffer
		all = append(all, stream...)
		writers.Go(func() {
			if got := run(command(t, "usage", "--log", log), stream); got.status != 0 {
				t.Errorf("a writer got %+v", got)
			}
		})
	}
	writers.Wait()
	if got, want := onText("", "usage", "--total", "--json", log), onText(string(all), "usage", "--total", "--json"); got != want {
		t.Errorf("the log gives %+v, want %+v", got, want)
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
		if ending != "linger" && !strings.HasSuffix(l.agentsLog(), resultLine) {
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
