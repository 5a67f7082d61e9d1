package cli

import (
	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/view"
)

func textCommand(env *Env, f *flags) *cobra.Command {
	var final bool
	var schema string
	cmd := &cobra.Command{
		Use:   "text [INPUT]",
		Short: "Print what the agent said, or with --schema its answer as JSON",
		Long:  "Print what the agent said, once, as it arrives, with a blank line between messages." + fieldsHelp("With --json or -q, a message's record has", record.SpeechFields),
		Example: `  agent -p --output-format stream-json 'Explain this code' | cstream text
  git diff | cstream text --final -p 'Review this:' -p - -- --mode ask --trust
  cstream text --schema review.json -q .verdict -p 'Review the last commit'`,
	}
	cmd.RunE = runner(env, f, func(s *session) (handlers []loop.Handler, err error) {
		text := s.out.Text()
		if f.wantsValues() {
			text = s.out.Messages()
		}
		switch {
		case cmd.Flags().Changed("schema"):
			if s.schema, err = loadSchema(schema); err != nil {
				return nil, err
			}
			text, final = s.out.Data(s.schema), true
		case final:
			text = view.Answers(text)
		}
		handlers = append(handlers, s.exact(text))
		if !final && !f.wantsValues() {
			handlers = append(handlers, view.WarnOfRevisions(s.judge))
		}
		if !f.limits.FailOnDenied {
			handlers = append(handlers, view.WarnOfDenials(s.judge))
		}
		return handlers, nil
	})
	cmd.Flags().BoolVar(&final, "final", false, "print only the answer of a successful run")
	cmd.Flags().StringVar(&schema, "schema", "", "print the answer as one line of JSON that fits the JSON Schema in `FILE`, or exit 3; -q runs on it, and with -p the agent is told of it")
	cmd.Flags().BoolVar(&f.thinking, "thinking", false, "show thinking too")
	return cmd
}
