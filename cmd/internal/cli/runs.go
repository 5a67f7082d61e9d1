package cli

import (
	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/view"
)

func runsCommand(env *Env, f *flags) *cobra.Command {
	var format choice
	cmd := &cobra.Command{
		Use:   "runs [INPUT]",
		Short: "List runs, with what each was asked and how it went",
		Long: "List each run: when and where it was, how it went, its prompt, and where its log\nbegins." +
			fieldsHelp("With --json or -q, and in --where and --sort, a run's record has", runFields()),
		Example: `  cstream runs logs/
  cstream runs --where '.changed | index("auth.go")' logs/
  cstream runs --sort cost_usd --top 10 --since 7d logs/`,
	}
	cmd.PreRunE = func(*cobra.Command, []string) error { return f.settleFormat(&format) }
	cmd.RunE = runner(env, f, func(s *session) ([]loop.Handler, error) {
		chooser, err := s.chooseRuns(nil)
		format := f.formatOf(&format)
		return []loop.Handler{chooser, s.inFormat(format, s.out.Runs(format)), view.WarnOfMissingTokens(s.judge)}, err
	})
	registerFormat(cmd, &format)
	f.registerChoosing(cmd, runFields)
	return cmd
}
