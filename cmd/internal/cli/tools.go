package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/render"
)

func toolsCommand(f *flags) *cobra.Command {
	var changed, nul, full bool
	cmd := &cobra.Command{
		Use:   "tools [INPUT]",
		Short: "List what the agent did",
		Long: `List each tool call as it ends. Into a pipe a line is STATUS, TOOL, TARGET and
DETAIL, with tabs between them. With --json or -q there is one record a call.
` + inputHelp,
		Example: `  cstream tools run.ndjson
  cstream tools --changed run.ndjson
  cstream tools -q 'select(.status == "failed") | .command' run.ndjson
  cstream tools -- ssh build-host agent -p --output-format stream-json 'Update the docs'`,
	}
	tools := func(s *session) error {
		switch {
		case changed && f.wantsValues():
			return s.printValues(render.ChangeRecords(s.events))
		case changed:
			return render.Changed(s.out, s.events, nul, s.look)
		case f.wantsValues():
			return s.printValues(render.ToolRecords(s.events, full))
		}
		return render.Tools(defusedInActions(s.out), s.events, s.look)
	}
	cmd.RunE = runner(f, func() (view, error) {
		switch {
		case nul && (!changed || f.wantsValues()):
			return nil, errors.New("-z goes with --changed, and not with --json or -q")
		case full && changed:
			return nil, errors.New("--full does not go with --changed")
		}
		f.json = f.json || full && !f.hasQuery
		return tools, nil
	})
	cmd.Flags().BoolVar(&changed, "changed", false, "list the files that were edited or deleted; what shell commands wrote cannot be seen")
	cmd.Flags().BoolVarP(&nul, "null", "z", false, "with --changed, end each path with NUL and do not quote it")
	cmd.Flags().BoolVar(&full, "full", false, "print records with args and result, which hold whole files")
	return cmd
}
