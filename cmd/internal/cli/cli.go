// Package cli is the cstream command: its flags, inputs, messages and exit status.
package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/render"
)

// Main runs the command and returns its exit status.
func Main(args []string) int {
	root := NewCommand()
	help := bufio.NewWriter(os.Stdout) // it keeps the write errors that cobra drops
	root.SetOut(help)
	root.SetArgs(joinFlags(root, args))
	err := cmp.Or(root.Execute(), help.Flush())
	if err == nil {
		return 0
	}
	failure := &exitError{status: statusUsage, err: err}
	if errors.As(err, &failure); failure.err != nil {
		// There is nowhere left to report a failure of stderr.
		_, _ = fmt.Fprintln(defusedInActions(os.Stderr), "cstream:", render.Printable(failure.err.Error()))
	}
	return exiting(failure.status)
}

// NewCommand returns the root of the command tree.
func NewCommand() *cobra.Command {
	f := new(flags)
	root := watchCommand(f)
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if f.prompts != nil {
			err = fmt.Errorf("%w; the agent's own flags go after --", err)
		}
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	f.register(root)
	root.AddCommand(textCommand(f), toolsCommand(f), usageCommand(f))
	return root
}

// version is what the go command stamped: a tag, or else a date and a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "(devel)"
}

// A view writes what a session reads.
type view func(*session) error

// runner returns a command's RunE. Before anything is read or started, choose
// checks the command's own flags and picks its view.
func runner(f *flags, choose func() (view, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := f.settle(cmd); err != nil {
			return err
		}
		v, err := choose()
		if err != nil {
			return err
		}
		s := newSession(f)
		if err := s.compileQuery(); err != nil {
			return err
		}
		if len(args) == 0 && f.prompts == nil && cmd.ArgsLenAtDash() < 0 && !f.jq.NullInput && console.IsTerminal(os.Stdin) {
			return cmd.Help()
		}
		src, err := chooseSource(cmd, f, args)
		if err != nil {
			return err
		}
		return s.run(src, v)
	}
}
