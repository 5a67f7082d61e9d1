// Package cli is the cstream command: its flags, and the wiring of the packages
// that do the work.
package cli

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/undo"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/render/mask"
)

// An Env holds everything that the command takes from its process, so that a test can supply its
// own.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Environ        []string
	Dir            string // the working folder
	Now            func() time.Time
	// Notify is signal.Notify, or nil to leave signals alone.
	Notify func(chan<- os.Signal, ...os.Signal)

	needsEverything bool // makes the decoder skip nothing; a test checks that no output changes
}

func (e *Env) getenv(name string) string { return argv.Getenv(e.Environ, name) }

// stdinFile returns stdin as an *os.File, or nil if it is another kind of reader.
func (e *Env) stdinFile() *os.File {
	file, _ := e.Stdin.(*os.File)
	return file
}

// Main runs the command with the process's own streams and arguments, and returns its exit status.
func Main() int {
	dir, _ := os.Getwd() // without it, paths stay absolute
	status := Run(&Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environ: os.Environ(), Dir: dir, Now: time.Now, Notify: signal.Notify}, os.Args[1:])
	if status == verdict.Signal+int(syscall.SIGINT) {
		console.DieOfCtrlC()
	}
	return status
}

// Run runs the command and returns its exit status.
func Run(env *Env, args []string) int {
	root := NewCommand(env)
	help := bufio.NewWriter(env.Stdout) // cobra drops write errors, but Flush returns them
	root.SetOut(help)
	root.SetErr(env.Stderr)
	root.SetArgs(joinFlags(root, args))
	cmd, err := root.ExecuteC()
	err = cmp.Or(err, help.Flush())
	if err == nil {
		return 0
	}
	failure := &exitError{status: verdict.Usage, err: err}
	errors.As(err, &failure)
	if failure.err != nil && !failure.wroteJob && cmd.Annotations[notAView] == "" {
		emptyJobFiles(env, args)
	}
	if failure.err != nil {
		stderr := verdict.Stderr{W: display.RunnersIn(env.getenv).Defuse(env.Stderr), Masker: newMasker(env, args)}
		_, _ = io.WriteString(&stderr, "cstream: "+failure.err.Error()+"\n") // it never fails
	}
	return failure.status
}

// An exitError ends the command with an exit status. If err is set, it is printed on stderr.
type exitError struct {
	status   int
	err      error
	wroteJob bool // the files of --patch and --report already describe this failure
}

func (e *exitError) Error() string { return cmp.Or(e.err, errors.New("the command failed")).Error() }

// newMasker returns a Masker for the secrets in the environment and in any --api-key argument.
func newMasker(env *Env, args []string) *mask.Masker {
	return mask.New(env.Environ, argv.FlagValues(args, "--api-key")...)
}

// NewCommand returns the root of the command tree.
func NewCommand(env *Env) *cobra.Command {
	f := new(flags)
	var root *cobra.Command
	for _, c := range commands() {
		cmd := &cobra.Command{Use: c.use, Short: c.short, Long: c.long, Example: c.example, RunE: runView(env, f, c.handlers)}
		c.flags(f, cmd)
		if root == nil {
			root = cmd
		} else {
			root.AddCommand(cmd)
		}
	}
	root.Args = cobra.ArbitraryArgs
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault) // complete file names as well as subcommands
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(f.flagError)
	root.SetUsageFunc(writeUsage)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return f.resolve(cmd) }
	root.SetHelpCommand(helpCommand(root))
	f.register(root)
	root.AddCommand(undoCommand(env, f, undo.Undo, "Put the files back as they were before a run"), undoCommand(env, f, undo.Redo, "Put the files back as a run left them"))
	return root
}

// version returns the version that the go command stamped into the binary: a tag, or else a date
// and a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "(devel)"
}
