package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/record"
)

func toolsCommand(env *Env, f *flags) *cobra.Command {
	var changed, nul, full bool
	var maker record.Maker
	cmd := &cobra.Command{
		Use:   "tools [INPUT]",
		Short: "List what the agent did",
		Long: `List each tool call as it ends. Into a pipe a line is STATUS, TOOL, TARGET and
DETAIL, with tabs between them.` +
			fieldsHelp("With --json or -q, a call's record has these, the last four with --full or if the query names them", record.CallFields()) +
			fieldsHelp("With --changed, a file's has", record.Fields(maker.ChangedFile(wire.FileChange{}))),
		Example: `  cstream tools run.ndjson
  cstream tools --changed run.ndjson
  cstream tools -q 'select(.status == "failed") | .output' run.ndjson
  cstream tools -- ssh build-host agent -p --output-format stream-json 'Update the docs'`,
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case nul && (!changed || f.wantsValues()):
			return errors.New("-z goes with --changed, and not with --json or -q")
		case full && changed:
			return errors.New("--full does not go with --changed")
		}
		f.values.JSON = f.values.JSON || full && !f.hasQuery
		return nil
	}
	cmd.RunE = runner(env, f, func(s *session) ([]loop.Handler, error) {
		switch {
		case nul:
			return []loop.Handler{s.exact(s.out.Changed(view.NUL)), view.WarnOfUnrecorded(s.judge)}, nil
		case changed:
			return []loop.Handler{s.exact(s.out.Changed(f.formatOf(new(choice)))), view.WarnOfUnrecorded(s.judge)}, nil
		case full:
			return []loop.Handler{s.exact(s.out.Calls(record.HeavyFields))}, nil
		case f.wantsValues():
			return []loop.Handler{s.exact(s.out.Calls(record.HeavyFieldsIn(f.query)))}, nil
		}
		return []loop.Handler{s.forPeople(s.out.Tools())}, nil
	})
	cmd.Flags().BoolVar(&changed, "changed", false, "list the files that changed")
	cmd.Flags().BoolVarP(&nul, "null", "z", false, "with --changed, end each path with NUL and do not quote it")
	cmd.Flags().BoolVar(&full, "full", false, "print records with args, result, output and diff, which hold whole files")
	return cmd
}
