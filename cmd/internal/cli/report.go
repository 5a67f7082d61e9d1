package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/view"
)

func reportCommand(env *Env, f *flags) *cobra.Command {
	var format choice
	var full bool
	cmd := &cobra.Command{
		Use:   "report [INPUT]",
		Short: "Write a page about a run, to post or share",
		Long: `Write what a reviewer wants to know of a run: what was asked, whether it worked,
what changed and what failed. Markdown fits a pull request's comment, and HTML is
one file with the whole transcript.`,
		Example: `  cstream report run.ndjson >> "$GITHUB_STEP_SUMMARY"
  cstream report --format html run.ndjson > run.html
  cstream report --sort started_at --top 1 logs/`,
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f.wantsValues() {
			return errors.New("a report has no records; cstream runs takes --json and -q")
		}
		return nil
	}
	cmd.RunE = runner(env, f, func(s *session) ([]loop.Handler, error) {
		chooser, err := s.chooseRuns(nil)
		return []loop.Handler{chooser, s.forPeople(s.out.Report(f.formatOf(&format), full)), view.WarnOfMissingTokens(s.judge)}, err
	})
	format.register(cmd, cmd.Flags(), "format", "write as `FORMAT`, one of", "markdown", "html")
	cmd.Flags().BoolVar(&full, "full", false, "write the whole transcript, and cut nothing short")
	cmd.Flags().BoolVar(&f.thinking, "thinking", false, "include thinking in the transcript")
	f.registerChoosing(cmd, runFields)
	return cmd
}
