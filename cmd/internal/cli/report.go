package cli

import (
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/report"
	"github.com/cstream/cstream/usage"
)

func reportCommand(env *Env, f *flags) *cobra.Command {
	var format choice
	var full bool
	cmd := &cobra.Command{
		Use:   "report [INPUT]",
		Short: "Write a page about a run, to post or share",
		Long: `Write what a reviewer wants to know of a run: what was asked, whether it worked,
what changed and what failed. Markdown fits a pull request's comment, and HTML is
one file with the whole transcript.` + inputHelp,
		Example: `  cstream report run.ndjson >> "$GITHUB_STEP_SUMMARY"
  cstream report --format html run.ndjson > run.html
  cstream report --sort started_at --top 1 logs/`,
	}
	write := func(o *output, runs iter.Seq[usage.Record]) error {
		var w io.Writer = o.w
		if !o.isFile { // a step's summary is a file, and no runner reads commands there
			w = o.defused()
		}
		records := slices.Collect(runs)
		options := report.Options{Full: full, Zone: o.tables.Zone, FailedGates: o.concludeGates()}
		if format.has("html") {
			return report.HTML(w, records, options)
		}
		return report.Markdown(w, records, options)
	}
	cmd.RunE = runner(env, f, func() (view, error) {
		if f.wantsValues() {
			return view{}, errors.New("a report has no records; cstream runs takes --json and -q")
		}
		return view{runs: write, omit: wire.OmitLines | f.omitThinking(), keep: dedup.KeepSteps, forPeople: true, showsOutput: true, showsUsage: true}, nil
	})
	format.register(cmd, cmd.Flags(), "format", "write as `FORMAT`, one of", "markdown", "html")
	cmd.Flags().BoolVar(&full, "full", false, "write the whole transcript, and cut nothing short")
	cmd.Flags().BoolVar(&f.thinking, "thinking", false, "include thinking in the transcript")
	f.registerChoosing(cmd)
	cmd.Annotations = map[string]string{noRecordsKey: ""}
	return cmd
}
