package cli

import (
	"iter"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

func textCommand(f *flags) *cobra.Command {
	var final bool
	cmd := &cobra.Command{
		Use:   "text [INPUT]",
		Short: "Print what the agent said",
		Long: `Print what the agent said, once, as it arrives, with a blank line between
messages. With --json or -q there is one record a message.
` + inputHelp,
		Example: `  agent -p --output-format stream-json 'Explain this code' | cstream text
  git diff | cstream text --final -p 'Review this:' -p - -- --mode ask --trust
  cstream text --json run.ndjson`,
	}
	text := func(s *session) error {
		s.report.mentionDenied = true
		events := iter.Seq[*dedup.Event](s.events)
		if final {
			events = dedup.Answers(events)
		}
		if f.wantsValues() {
			return s.printValues(render.MessageRecords(events, f.thinking))
		}
		return render.Text(s.out, events, s.look)
	}
	cmd.RunE = runner(f, func() (view, error) { return text, nil })
	cmd.Flags().BoolVar(&final, "final", false, "print only the answer of a successful run")
	cmd.Flags().BoolVar(&f.thinking, "thinking", false, "show thinking too")
	return cmd
}
