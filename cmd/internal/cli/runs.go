package cli

import (
	"iter"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/usage"
)

func runsCommand(env *Env, f *flags) *cobra.Command {
	var format choice
	cmd := &cobra.Command{
		Use:   "runs [INPUT]",
		Short: "List runs, with what each was asked and how it went",
		Long: "List each run: when and where it was, how it went, its prompt, and where its log\nbegins." + inputHelp +
			fieldsHelp("With --json or -q, and in --where and --sort, a run's record has", runFields()),
		Example: `  cstream runs logs/
  cstream runs --where '.changed | index("auth.go")' logs/
  cstream runs --sort cost_usd --top 10 --since 7d logs/`,
	}
	list := func(o *output, runs iter.Seq[usage.Record]) error {
		switch records := record.Each(runs, (*record.Maker).Run); {
		case f.wantsValues():
			return o.values(records)
		case format.has("csv"):
			return o.csv(new(record.Maker).Run(record.BlankRun()), records)
		}
		return o.table(o.tables.Runs(runs), &format)
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		isTable, err := f.settleFormat(&format)
		return view{runs: list, omit: omitAll, keep: dedup.KeepOutline, forPeople: isTable, showsUsage: true}, err
	})
	registerFormat(cmd, &format)
	f.registerChoosing(cmd)
	return cmd
}
