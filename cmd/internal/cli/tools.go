package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/dedup"
)

type toolsFlags struct {
	changed, nul, full bool
	by, format         choice
}

func toolsCommand(env *Env, f *flags) *cobra.Command {
	t := &toolsFlags{by: choice{isList: true}}
	cmd := &cobra.Command{
		Use:   "tools [INPUT]",
		Short: "List what the agent did",
		Long: "List each tool call as it ends. Into a pipe a line is STATUS, TOOL, TARGET and DETAIL, with tabs." +
			fieldsHelp("A call's record has these, the last four with --full or if the query names them", callFields()) +
			fieldsHelp("A group's has its keys, and", record.CallGroupFields(nil)) +
			fieldsHelp("With --changed, a file's has", record.Fields(new(record.Maker).ChangedFile(dedup.FileChange{}))),
		Example: `  cstream tools -q 'select(.status == "failed") | .output' run.ndjson
  cstream tools --by target --sort failed_calls --top 10 --since 7d logs/
  cstream tools --by run,target --sort calls --top 5 logs/`,
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch isRanked := f.sort != "" || f.top.Known; {
		case t.nul && (!t.changed || f.wantsValues()):
			return errors.New("-z goes with --changed, and not with --json or -q")
		case t.changed && (t.full || isRanked || t.by.chosen != nil || t.format.chosen != nil && !t.format.has("json")):
			return errors.New("--changed does not go with --full, --by, --sort, --top or --format")
		case t.full && t.by.chosen != nil:
			return errors.New("--full does not go with --by")
		}
		f.values.JSON = f.values.JSON || t.full && !f.hasQuery && !t.format.has("csv")
		return f.settleFormat(&t.format)
	}
	cmd.RunE = runner(env, f, t.handlers)
	cmd.Flags().BoolVar(&t.changed, "changed", false, "list the files that changed")
	cmd.Flags().BoolVarP(&t.nul, "null", "z", false, "with --changed, end each path with NUL and do not quote it")
	cmd.Flags().BoolVar(&t.full, "full", false, "print records with the fields that hold whole files")
	t.by.register(cmd, cmd.Flags(), "by", "group calls by a `LIST` of", record.CallKeys...)
	registerFormat(cmd, &t.format)
	f.registerChoosing(cmd, t.fields)
	return cmd
}

// fields returns those that the view can be sorted by.
func (t *toolsFlags) fields() []string {
	if t.by.chosen != nil {
		return record.CallGroupFields(t.by.chosen)
	}
	return record.CallFields(nil)
}

func (t *toolsFlags) handlers(s *session) (handlers []loop.Handler, err error) {
	f := s.flags
	format, heavy := f.formatOf(&t.format), record.HeavyFieldsIn(f.query)
	if t.full {
		heavy = record.HeavyFields
	}
	// Otherwise each call is printed as it ends.
	waits := f.choosesRuns() || f.sort != "" || f.top.Known || t.by.chosen != nil || format != "" && format != view.JSON
	if waits {
		handlers = make([]loop.Handler, 1)
		handlers[0], err = s.chooseRuns(t.fields())
	}
	var h loop.Handler
	switch {
	case t.changed:
		if t.nul {
			format = view.NUL
		}
		return append(handlers, s.exact(s.out.Changed(format)), view.WarnOfUnrecorded(s.judge)), err
	case t.by.chosen != nil:
		h = s.out.CallGroups(t.by.chosen, format)
	case waits:
		h = s.out.ChosenCalls(format, heavy)
	case format == view.JSON:
		h = s.out.Calls(heavy)
	default:
		h = s.out.Tools()
	}
	return append(handlers, s.inFormat(format, h)), err
}
