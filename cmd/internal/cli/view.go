package cli

import (
	"iter"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// A view says what it needs of the stream, and writes the output. It has either
// events or runs.
type view struct {
	events func(*output, iter.Seq[*dedup.Event]) error
	runs   func(*output, iter.Seq[usage.Record]) error

	omit    wire.Omit
	keep    dedup.Keep  // of each run; 0 makes no Transcript
	groupBy []usage.Key // if set, --sort and --top are left to the view, for its groups

	forPeople     bool // its secrets are masked by default
	showsOutput   bool // so it is worth reading every file in the stream for secrets
	showsActivity bool // it has a status line of its own
	showsDeltas   bool
	showsCost     bool
	showsUsage    bool
	hidesCalls    bool
}

// omitThinking returns what to omit unless --thinking is given.
func (f *flags) omitThinking() wire.Omit {
	if f.thinking {
		return 0
	}
	return wire.OmitThinking
}

// runner returns a command's RunE. Before anything is read or started, choose
// checks the command's own flags and picks its view.
func runner(env *Env, f *flags, choose func() (view, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := f.settle(cmd); err != nil {
			return err
		}
		v, err := choose()
		if err != nil {
			return err
		}
		p, err := newPipeline(env, f, v, args)
		if err != nil {
			return err
		}
		hasInput := len(args) > 0 || f.prompts != nil || cmd.ArgsLenAtDash() >= 0
		if !hasInput && !f.jq.NullInput && console.IsTerminal(env.stdinFile()) {
			return cmd.Help()
		}
		src, err := chooseSource(cmd, env, f, args)
		if err != nil {
			return err
		}
		return p.run(src)
	}
}
