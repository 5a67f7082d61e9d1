//go:build unix

package cli_test

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/cstream/cstream/internal/testtool"
)

// A screen is a cstream process that runs on a real PTY, with the output that it has written so far.
type screen struct {
	*live
	tty  *os.File
	done chan struct{}

	mu  sync.Mutex
	raw string
}

func onTerminal(t *testing.T, env string, args ...string) *screen {
	return onScreen(t, env, command(t, args...))
}

func onScreen(t *testing.T, env string, cmd *exec.Cmd) *screen {
	s := &screen{live: &live{T: t, cmd: cmd}, done: make(chan struct{})}
	s.cmd.Env = append(os.Environ(), strings.Split(env, ";")...)
	s.tty = must(pty.StartWithSize(s.cmd, &pty.Winsize{Rows: 50, Cols: 60}))
	go func() {
		defer close(s.done)
		_, _ = io.Copy(s, s.tty) // on Linux, reading a closed PTY gives an error rather than EOF
	}()
	return s
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw += string(p)
	return len(p), nil
}

var terminalToken = regexp.MustCompile(`(?s)\x1b\[([\d;]*)([A-Za-z])|.`)

// text returns what a person would see on the terminal. It interprets only the escape codes that cstream
// may use, and leaves any other code visible in the result.
func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	rows, y, x := [][]rune{nil}, 0, 0
	for _, token := range terminalToken.FindAllStringSubmatch(s.raw, -1) {
		n, _ := strconv.Atoi(token[1]) // a missing count gives 0, which is treated as 1 below
		switch {
		case token[0] == "\r":
			x = 0
		case token[0] == "\n":
			y, rows = y+1, append(rows, nil)
		case token[2] == "K":
			rows[y] = rows[y][:min(x, len(rows[y]))]
		case token[2] == "A":
			y -= max(n, 1)
		case token[2] == "C":
			x += max(n, 1)
		case token[2] != "m":
			for len(rows[y]) <= x {
				rows[y] = append(rows[y], ' ')
			}
			rows[y][x], x = []rune(token[0])[0], x+1
		}
	}
	var text string
	for _, row := range rows {
		text += string(row) + "\n"
	}
	return strings.TrimRight(text, "\n")
}

func (s *screen) await(pattern string) {
	s.Helper()
	eventually(s.T, "the screen matches "+pattern, func() bool { return regexp.MustCompile(pattern).MatchString(s.text()) })
}

func (s *screen) end(status int) string {
	s.Helper()
	got := statusOf(s.cmd.Wait())
	<-s.done
	if must(0, s.tty.Close()); got != status {
		s.Errorf("status %d, want %d:\n%s", got, status, s.text())
	}
	return s.text()
}

func TestTheStatusLineMixesWithNothingAndIsGoneAfterCtrlC(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, "FAKE=await:1 init say:Buil await:2 say:ding await:3 complain:Careful await:4 call linger", "-p", "x")
	s.await(`^. 0:\d\d  starting$`)
	s.touch("1")
	s.await(`\nBuil\n. 0:\d\d  writing$`)
	s.touch("2")
	s.await(`\nBuilding\n. 0:\d\d  writing$`)
	s.touch("3")
	s.await(`\nBuilding\nCareful\n. 0:\d\d  writing$`)
	s.touch("4")
	s.await(`\n. 0:\d\d  shell make$`)
	must(s.tty.WriteString("\x03"))
	want := `Fake in /w

> x

Building
Careful

  … shell  make  unfinished

Unfinished
  calls    1
  files    0 changed (edits only)
  tokens   unknown
  session  s-1
cstream: agent:1: the run of session s-1 is unfinished: it ended without a result`
	if got := regexp.MustCompile(` after \S+`).ReplaceAllString(s.end(130), ""); got != want {
		t.Errorf("the screen shows:\n%s", got)
	}
}

func TestCtrlCEndsAShellsLoop(t *testing.T) {
	t.Parallel()
	cmd := command(t, "-c", "for i in 1 2; do cstream text -p x; FAKE=say:again; done")
	cmd.Path = testtool.Need(t, "bash")
	s := onScreen(t, "FAKE=init say:first linger", cmd)
	s.await("first")
	must(s.tty.WriteString("\x03"))
	if got := s.end(-1); strings.Contains(got, "again") {
		t.Errorf("the screen shows:\n%s", got)
	}
}

func TestColour(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		env, when string
		want      bool
	}{
		{"A=", "auto", true}, {"NO_COLOR=1", "auto", false}, {"TERM=dumb", "auto", false}, {"A=", "never", false}, {"NO_COLOR=1", "always", true},
	} {
		s := onTerminal(t, c.env, "--color", c.when, data("demo.ndjson"))
		if s.end(0); strings.Contains(s.raw, "\x1b[31m") != c.want || c.env == "TERM=dumb" && strings.Contains(s.raw, "\x1b") {
			t.Errorf("%+v: %q", c, s.raw)
		}
	}
}

func TestWhatDiffersOnATerminal(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"text":                         "Usage:\n  cstream text",
		"-n -q 1+1":                    "2",
		"-n -q {a:[1]}":                "{\n  \"a\": [\n    1\n  ]\n}",
		"-nc -q {a:[1]}":               `{"a":[1]}`,
		`-n -q "\u001b[2J",["\u009b"]`: `\x1b[2J` + "\n[\n" + `  "\u009b"`,
		"usage --by model " + data("logs/monday.ndjson"): "1,327,020  ~$0.5880  ███████▍",
	} {
		if got := onTerminal(t, "A=", strings.Fields(args)...).end(0); !strings.Contains(got, want) {
			t.Errorf("%s shows:\n%s", args, got)
		}
	}
}

func TestASlowReadShowsProgressAndClearsIt(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, "FAKE=init await:go result", "usage", "-q", ".status", "--", "fake")
	s.await(`reading: 0.0 MB`)
	s.touch("go")
	if got := s.end(0); got != "success" {
		t.Errorf("the screen shows:\n%s", got)
	}
}
