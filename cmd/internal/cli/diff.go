package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/view"
)

func diffCommand(env *Env, f *flags) *cobra.Command {
	var stat bool
	cmd := &cobra.Command{
		Use:   "diff [INPUT]",
		Short: "Print the run's changes as one patch",
		Long: `Print the net change of each file, as a patch for git apply. If cstream started
the agent, that is all that changed on disk and git does not ignore. Otherwise it is
the agent's own edits. To take a run back, use cstream undo.` +
			fieldsHelp("With --json or -q, a file's record has", record.Fields(new(record.Maker).Diff(changes.File{}))),
		Example: `  cstream diff run.ndjson
  cstream diff --stat run.ndjson
  cstream diff run.ndjson > fix.patch`,
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if stat && f.wantsValues() {
			return errors.New("--stat does not go with --json or -q")
		}
		return nil
	}
	cmd.RunE = runner(env, f, func(s *session) ([]loop.Handler, error) {
		chooser, err := s.chooseRuns(nil)
		format := f.formatOf(new(choice))
		if stat {
			format = view.Stat
		}
		return []loop.Handler{chooser, s.exact(s.out.Diff(format, env.Dir)), view.WarnOfUnrecorded(s.judge)}, err
	})
	cmd.Flags().BoolVar(&stat, "stat", false, "print only how many lines each file gained and lost")
	f.registerChoosing(cmd, runFields)
	return cmd
}
