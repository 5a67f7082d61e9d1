package cli

import (
	"errors"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/render"
)

func toolsCommand(env *Env, f *flags) *cobra.Command {
	var changed, nul, full bool
	var maker record.Maker
	fields := record.Fields(maker.FullCall(&dedup.Event{Call: new(dedup.Call)}))
	cmd := &cobra.Command{
		Use:   "tools [INPUT]",
		Short: "List what the agent did",
		Long: `List each tool call as it ends. Into a pipe a line is STATUS, TOOL, TARGET and
DETAIL, with tabs between them.` + inputHelp +
			fieldsHelp("With --json or -q, a call's record has these, the last four only with --full", fields) +
			fieldsHelp("With --changed, a file's has", record.Fields(maker.ChangedFile(dedup.FileChange{}))),
		Example: `  cstream tools run.ndjson
  cstream tools --changed run.ndjson
  cstream tools --full -q 'select(.status == "failed") | .output' run.ndjson
  cstream tools -- ssh build-host agent -p --output-format stream-json 'Update the docs'`,
	}
	tools := func(o *output, events iter.Seq[*dedup.Event]) error {
		switch {
		case changed && f.wantsValues():
			return o.values(record.Each(slices.Values(changedFiles(events)), (*record.Maker).ChangedFile))
		case changed && nul:
			return render.ChangedNUL(o.w, changedFiles(events), o.look)
		case changed:
			return render.Changed(o.w, changedFiles(events), o.look)
		case full:
			return o.values(record.Each(record.EndedCalls(events), (*record.Maker).FullCall))
		case f.wantsValues():
			return o.values(record.Each(record.EndedCalls(events), (*record.Maker).Call))
		}
		return render.Tools(o.defused(), events, o.look)
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		switch {
		case nul && (!changed || f.wantsValues()):
			return view{}, errors.New("-z goes with --changed, and not with --json or -q")
		case full && changed:
			return view{}, errors.New("--full does not go with --changed")
		}
		f.json = f.json || full && !f.hasQuery
		return view{events: tools, omit: wire.OmitLines | wire.OmitPrompts | wire.OmitText | wire.OmitThinking, forPeople: !changed && !f.wantsValues()}, nil
	})
	cmd.Flags().BoolVar(&changed, "changed", false, "list the files that were edited or deleted; what shell commands wrote cannot be seen")
	cmd.Flags().BoolVarP(&nul, "null", "z", false, "with --changed, end each path with NUL and do not quote it")
	cmd.Flags().BoolVar(&full, "full", false, "print records with args, result, output and diff, which hold whole files")
	group(cmd.Flags(), outputFlags)
	return cmd
}

func changedFiles(events iter.Seq[*dedup.Event]) []dedup.FileChange {
	var changes dedup.Changes
	for ev := range events {
		changes.Event(ev)
	}
	return changes.Net()
}
