package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

const inputHelp = `
INPUT is one of:

    (nothing), or -         standard input
    FILE...                 saved streams, gzipped or not, and folders of them
    -p TEXT [-- FLAG...]    Cursor's CLI, started on that prompt
    -- COMMAND [ARG...]     any command that prints the stream`

func watchCommand(f *flags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cstream [INPUT]",
		Short: "Read the stream of Cursor's headless CLI",
		Long: `cstream reads what "agent -p --output-format stream-json" prints. By itself it
shows a run as it goes: the text, a line for each tool call, and a summary.
With --json or -q it gives the events, with each message once and no thinking.
` + inputHelp,
		Example: `  cstream -p 'Fix the failing test' --log run.ndjson -- --force
  cstream run.ndjson
  cstream -q .result run.ndjson
  cstream -q 'select(.type == "assistant") | text' run.ndjson`,
		Args: cobra.ArbitraryArgs,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveDefault // files, beside the subcommands
		},
		RunE: runner(f, func() (view, error) {
			if !f.wantsValues() {
				return watch, nil
			}
			f.hasQuery = true // even "." gives one form to events however they were saved
			return func(s *session) error { return s.printValues(render.Events(s.events, f.thinking)) }, nil
		}),
	}
	cmd.Flags().BoolVar(&f.thinking, "thinking", false, "show thinking too")
	cmd.Flags().BoolVar(&f.verbatim, "verbatim", false, "query any JSON exactly as it came, with no verdict on runs")
	return cmd
}

func watch(s *session) error {
	if !s.console.Stdout.Smart || inActions() {
		return render.Watch(defusedInActions(s.out), s.events, s.look)
	}
	var activity render.Activity
	s.console.Stdout.ShowStatus(s.look.Color, func(elapsed time.Duration) string {
		doing := activity.String()
		// Any other command may be asking for a password, so its start gets no line.
		if doing == "" && s.source.command.IsAgent && s.bytesRead.Load() == 0 {
			doing = "starting"
		}
		if doing == "" {
			return ""
		}
		return fmt.Sprintf("%d:%02d  %s", int(elapsed.Minutes()), int(elapsed.Seconds())%60, doing)
	})
	return render.Watch(s.out, func(yield func(*dedup.Event) bool) {
		for ev := range s.events {
			if activity.Take(ev); !yield(ev) {
				return
			}
		}
	}, s.look)
}
