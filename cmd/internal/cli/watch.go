package cli

import (
	"errors"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/agents"
	"github.com/cstream/cstream/render"
)

// slowCall is how long a call runs before it gets a line in a log, where there is no
// status line to show a test that hangs.
const slowCall = 10 * time.Second

func watchCommand(env *Env, f *flags) *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "cstream [INPUT]",
		Short: "Read the stream of " + agents.Titles(),
		Long: "cstream reads the stream of " + agents.Titles() + `,
such as what "agent -p --output-format stream-json" prints. By itself it shows a
run as it goes: the text, a line for each tool call, and a summary. With --json or
-q it gives the agent's own events, with each message once and no thinking.` + inputHelp,
		Example: `  cstream -p 'Fix the failing test' --log run.ndjson -- --force
  cstream --agent claude -p 'Fix the failing test' --max-calls 200 --timeout 30m
  cstream --verbose run.ndjson
  cstream -q .result run.ndjson`,
		Args: cobra.ArbitraryArgs,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveDefault // files, beside the subcommands
		},
	}
	watch := func(o *output, events iter.Seq[*dedup.Event]) error {
		o.look.Verbose = verbose
		if !o.screen.Stdout.Smart {
			o.look.SlowCall, o.look.Flush = slowCall, func() { _ = o.w.Flush() } // the next write has the error too
		}
		return render.Watch(o.defused(), events, o.look)
	}
	query := func(o *output, events iter.Seq[*dedup.Event]) error {
		return o.values(render.Events(events, f.thinking))
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		if !f.wantsValues() {
			return view{events: watch, omit: wire.OmitLines | f.omitThinking(), forPeople: true, showsOutput: true, showsActivity: true, showsDeltas: true, showsCost: true}, nil
		}
		if verbose {
			return view{}, errors.New("--verbose is for watching, and does not go with --json or -q")
		}
		f.hasQuery = true // even "." gives one form to events however they were saved
		if f.verbatim {
			return view{events: query, omit: wire.OmitDetails}, nil
		}
		return view{events: query, omit: wire.OmitDetails | wire.OmitPrompts | f.omitThinking()}, nil
	})
	set := cmd.Flags()
	set.BoolVar(&verbose, "verbose", false, "show each edit's diff and each command's output")
	set.BoolVar(&f.thinking, "thinking", false, "show thinking too")
	group(set, outputFlags)
	set.BoolVar(&f.verbatim, "verbatim", false, "query any JSON exactly as it came, with no verdict on runs")
	group(set, queryFlags)
	return cmd
}
