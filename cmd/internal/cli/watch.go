package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/view"
)

func watchCommand(env *Env, f *flags) *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "cstream [INPUT]",
		Short: "Read the stream of " + agentTitles(),
		Long: "cstream reads the stream of " + agentTitles() + `,
such as what "agent -p --output-format stream-json" prints. By itself it shows a
run as it goes: the text, a line for each tool call, and a summary. With --json or
-q it gives the agent's own events, with each message once and no thinking.`,
		Example: `  cstream -p 'Fix the failing test' --log run.ndjson -- --force
  cstream --agent claude -p 'Fix the failing test' --max-calls 200 --timeout 30m
  cstream -p 'Fix the failing test' --only 'src/**' --patch fix.patch --github -- --force
  cstream -q .result run.ndjson`,
		Args: cobra.ArbitraryArgs,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveDefault // files, beside the subcommands
		},
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if verbose && f.wantsValues() {
			return errors.New("--verbose is for watching, and does not go with --json or -q")
		}
		f.hasQuery = f.wantsValues() // even "." gives one form to events however they were saved
		return nil
	}
	cmd.RunE = runner(env, f, func(s *session) ([]loop.Handler, error) {
		switch {
		case f.verbatim:
			return []loop.Handler{s.out.Verbatim()}, nil
		case f.wantsValues():
			s.out.Values.Hint = cleaningHint(f.query, f.thinking)
			return []loop.Handler{s.exact(s.out.Events())}, nil
		}
		err := s.loadPrices()
		s.out.Look.Verbose = verbose
		mayFailLate := func() bool {
			return s.in.child != nil || s.gates.Any() || f.hasJob() || f.timeout > 0 || f.idleTimeout > 0
		}
		return []loop.Handler{s.forPeople(s.out.Watch(s.in.isStarting, mayFailLate)), view.WarnOfRevisions(s.judge)}, err
	})
	set := cmd.Flags()
	set.BoolVar(&verbose, "verbose", false, "show each edit's diff and each command's output")
	set.BoolVar(&f.thinking, "thinking", false, "show thinking too")
	set.BoolVar(&f.verbatim, "verbatim", false, "query any JSON exactly as it came, with no verdict on runs")
	return cmd
}

// cleaningHint returns what to say if a query that names what cleaning removes prints nothing.
func cleaningHint(query string, hasThinking bool) string {
	switch {
	case strings.Contains(query, "delta") || strings.Contains(query, "stream_event"):
		return "the query printed nothing, and cleaned events have no deltas; --verbatim keeps them"
	case !hasThinking && (strings.Contains(query, "thinking") || strings.Contains(query, `"reasoning"`)):
		return "the query printed nothing, and cleaned events have no thinking; --thinking keeps it"
	}
	return ""
}
