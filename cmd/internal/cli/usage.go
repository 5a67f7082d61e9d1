package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/usage"
)

func usageCommand(env *Env, f *flags) *cobra.Command {
	var format choice
	var total bool
	by := choice{isList: true}
	cmd := &cobra.Command{
		Use:   "usage [INPUT]",
		Short: "Add up tokens, time and cost",
		Long: `Show what each run used, or add runs up in groups. A run counts once however
many copies of its log there are, and what is unknown never counts as 0.` +
			fieldsHelp("With --json or -q, a run's record has", record.RunFields((*record.Maker).Usage)) +
			fieldsHelp("A group's has its keys, with project as cwd, and", record.GroupFields(nil)),
		Example: `  cstream usage --json run.ndjson
  cstream usage --by project,week --since 30d --fail-on none logs/
  cstream usage --by agent,model --prices prices.json --sort cost_usd logs/`,
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if total && by.chosen != nil {
			return errors.New("--total does not go with --by; a table of groups ends with the total")
		}
		return f.settleFormat(&format)
	}
	cmd.RunE = runner(env, f, func(s *session) ([]loop.Handler, error) {
		var keys []usage.Key
		var ranked []string
		for _, key := range by.chosen {
			keys = append(keys, usage.Key(key))
			ranked = record.GroupFields(keys)
		}
		chooser, err := s.chooseRuns(ranked)
		var h loop.Handler
		switch format := f.formatOf(&format); {
		case total:
			h = s.exact(s.out.Groups(nil, format))
		case keys != nil:
			h = s.inFormat(format, s.out.Groups(keys, format))
		default:
			h = s.inFormat(format, s.out.Usage(format))
		}
		return []loop.Handler{chooser, h, view.WarnOfMissingTokens(s.judge)}, err
	})
	var names []string
	for _, key := range usage.Keys() {
		names = append(names, string(key))
	}
	by.register(cmd, cmd.Flags(), "by", "group runs by a `LIST` of", names...)
	cmd.Flags().BoolVar(&total, "total", false, "add up all the runs")
	registerFormat(cmd, &format)
	f.registerChoosing(cmd, runFields)
	return cmd
}

func registerFormat(cmd *cobra.Command, format *choice) {
	format.register(cmd, cmd.Flags(), "format", "print as `FORMAT`, one of", "table", "markdown", "csv", "json")
}

// settleFormat checks --format against --json and -q.
func (f *flags) settleFormat(format *choice) error {
	f.values.JSON = f.values.JSON || format.has("json")
	if f.wantsValues() && format.chosen != nil && !format.has("json") {
		return fmt.Errorf("--format %s does not go with --json or -q", format)
	}
	return nil
}

// inFormat masks a table as a view for people, and leaves JSON and CSV exact.
func (s *session) inFormat(format view.Format, h loop.Handler) loop.Handler {
	if format == view.JSON || format == view.CSV {
		return s.exact(h)
	}
	h = s.forPeople(h)
	if h.Event == nil && h.Needs.Keep == 0 && !s.flags.redact.has("always") { // it shows nothing that a run read or said
		h.Needs.Secrets = false
	}
	return h
}
