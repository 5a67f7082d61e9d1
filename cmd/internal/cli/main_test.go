package cli_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cstream/cstream/cmd/internal/cli"
	"github.com/cstream/cstream/internal/testtool"
)

// patience is how long a test waits before it decides that a process has hung.
const patience = time.Minute

// TestMain puts the test binary on PATH as cstream and as a stand-in for the agent.
func TestMain(m *testing.M) {
	if commands[strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")] != nil {
		testscript.Main(m, commands) // runs the command and exits, before the environment is changed below
	}
	for name, value := range map[string]string{
		"GITHUB_ACTIONS": "", "TF_BUILD": "", "TEAMCITY_VERSION": "", "CSTREAM_AGENT": "", "CSTREAM_PRICES": "", "NO_COLOR": "", "TERM": "xterm", "TZ": "UTC",
		"GORACE": "atexit_sleep_ms=0", "DATA": must(filepath.Abs("../../../testdata")),
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	// Under nohup or in a background job these signals may be ignored, and every child would inherit
	// that. Catching them gives the children the default behaviour.
	for _, sig := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(sig) {
			signal.Notify(make(chan os.Signal, 1), sig)
		}
	}
	testscript.Main(m, commands)
}

var commands = map[string]func(){
	"cstream": func() { os.Exit(cli.Main()) },
	"agent":   fakeAgent,
	"claude":  fakeAgent,
	"codex":   fakeAgent,
	"fake":    fakeAgent, // under this name, cstream does not treat it as an agent
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func data(name string) string { return filepath.Join(os.Getenv("DATA"), name) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: data("script"),
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"DATA", "TZ"} {
				env.Setenv(name, os.Getenv(name))
			}
			env.Setenv("DEMO", data("demo.ndjson"))
			return nil
		},
		// [missing:PROGRAM] is [!exec:PROGRAM], except that in CI it fails the script.
		Condition: func(condition string) (bool, error) {
			program, ok := strings.CutPrefix(condition, "missing:")
			if !ok {
				return false, errors.New("unknown condition")
			}
			_, err := exec.LookPath(program)
			if testtool.Required() {
				return false, err
			}
			return err != nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS COMMAND [ARG...]
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := statusOf(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	})
}

func statusOf(err error) int {
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return exit.ExitCode()
	} else if err != nil {
		return -2
	}
	return 0
}

// command returns a command that runs cstream in a temporary folder, and is killed if it hangs.
func command(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "cstream", args...)
	cmd.Dir, cmd.WaitDelay = t.TempDir(), patience
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

func run(cmd *exec.Cmd, stdin []byte) outcome {
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	status := statusOf(cmd.Run())
	return outcome{stdout.String(), stderr.String(), status}
}

// today is the clock of the tests that run in process.
var today = time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)

// inProcess runs the command with only the given environment, in the folder /w.
func inProcess(stdin io.Reader, environ []string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := cli.Run(&cli.Env{
		Stdin: stdin, Stdout: &stdout, Stderr: &stderr,
		Environ: append([]string{"TZ=UTC"}, environ...), Dir: "/w", Now: func() time.Time { return today },
	}, args)
	return outcome{stdout.String(), stderr.String(), status}
}

// onText runs the command in process, with stream as its stdin. The command treats that stdin as a pipe.
func onText(stream string, args ...string) outcome {
	return inProcess(strings.NewReader(stream), nil, args...)
}
