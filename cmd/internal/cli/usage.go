package cli

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/usage"
)

// omitAll leaves what a run's figures need.
const omitAll = wire.OmitLines | wire.OmitText | wire.OmitThinking | wire.OmitDetails

func usageCommand(env *Env, f *flags) *cobra.Command {
	var format choice
	var total bool
	var keys []usage.Key
	by := choice{isList: true}
	cmd := &cobra.Command{
		Use:   "usage [INPUT]",
		Short: "Add up tokens, time and cost",
		Long: `Show what each run used, or add runs up in groups. A run counts once however
many copies of its log there are, and what is unknown never counts as 0.` + inputHelp +
			fieldsHelp("With --json or -q, a run's record has", record.Fields(new(record.Maker).Usage(record.BlankRun()))) +
			fieldsHelp("A group's has its keys, with project as cwd, and", record.Fields(record.BlankGroup(nil))),
		Example: `  cstream usage --json run.ndjson
  cstream usage --by project,week --since 30d --fail-on none logs/
  cstream usage --by agent,model --prices prices.json --sort cost_usd logs/`,
	}
	eachRun := func(o *output, runs iter.Seq[usage.Record]) error {
		switch {
		case f.wantsValues():
			return o.values(record.Each(runs, (*record.Maker).Usage))
		case format.has("csv"):
			return o.csv(new(record.Maker).FlatUsage(record.BlankRun()), record.Each(runs, (*record.Maker).FlatUsage))
		}
		return o.table(o.tables.ByRun(runs), &format)
	}
	groups := func(o *output, runs iter.Seq[usage.Record]) error {
		report := usage.GroupBy(runs, keys, o.tables.Zone)
		if keys != nil {
			report.Groups = slices.Collect(choose.Rank(o.ranking, slices.Values(report.Groups), record.Group(keys)))
		}
		records := record.Each(slices.Values(report.Groups), record.Group(keys))
		switch {
		case f.wantsValues():
			return o.values(records)
		case format.has("csv"):
			return o.csv(record.BlankGroup(keys), records)
		}
		o.tables.Bars = o.tables.Bars && !format.has("markdown")
		return o.table(o.tables.ByGroup(report), &format)
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		isTable, err := f.settleFormat(&format)
		if total && by.chosen != nil {
			err = errors.New("--total does not go with --by; a table of groups ends with the total")
		}
		for _, key := range by.chosen {
			keys = append(keys, usage.Key(key))
		}
		v := view{runs: eachRun, omit: omitAll, groupBy: keys, forPeople: isTable && !total, showsUsage: true}
		if total || keys != nil {
			v.runs = groups
		}
		return v, err
	})
	var names []string
	for _, key := range usage.Keys() {
		names = append(names, string(key))
	}
	by.register(cmd, cmd.Flags(), "by", "group runs by a `LIST` of", names...)
	cmd.Flags().BoolVar(&total, "total", false, "add up all the runs")
	registerFormat(cmd, &format)
	f.registerChoosing(cmd)
	return cmd
}

func registerFormat(cmd *cobra.Command, format *choice) {
	format.register(cmd, cmd.Flags(), "format", "print as `FORMAT`, one of", "table", "markdown", "csv", "json")
}

// settleFormat checks --format against --json and -q, and reports whether it asks for a table.
func (f *flags) settleFormat(format *choice) (isTable bool, err error) {
	f.json = f.json || format.has("json")
	if f.wantsValues() && format.chosen != nil && !format.has("json") {
		return false, fmt.Errorf("--format %s does not go with --json or -q", format)
	}
	return !f.wantsValues() && !format.has("csv"), nil
}
