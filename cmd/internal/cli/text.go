package cli

import (
	"iter"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/render"
)

func textCommand(env *Env, f *flags) *cobra.Command {
	var final bool
	fields := record.Fields(new(record.Maker).Speech(record.Speech{Run: record.BlankRun().Run}))
	cmd := &cobra.Command{
		Use:   "text [INPUT]",
		Short: "Print what the agent said",
		Long: "Print what the agent said, once, as it arrives, with a blank line between messages." +
			inputHelp + fieldsHelp("With --json or -q, a message's record has", fields),
		Example: `  agent -p --output-format stream-json 'Explain this code' | cstream text
  git diff | cstream text --final -p 'Review this:' -p - -- --mode ask --trust
  cstream text --json run.ndjson`,
	}
	text := func(o *output, events iter.Seq[*dedup.Event]) error {
		if final {
			events = dedup.Answers(events)
		}
		if f.wantsValues() {
			return o.values(record.Each(record.Speeches(events, f.thinking), (*record.Maker).Speech))
		}
		return render.Text(o.w, events, o.look)
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		return view{events: text, omit: wire.OmitLines | wire.OmitDetails | wire.OmitPrompts | f.omitThinking(), hidesCalls: true, showsDeltas: !final && !f.wantsValues()}, nil
	})
	cmd.Flags().BoolVar(&final, "final", false, "print only the answer of a successful run")
	cmd.Flags().BoolVar(&f.thinking, "thinking", false, "show thinking too")
	group(cmd.Flags(), outputFlags)
	return cmd
}
