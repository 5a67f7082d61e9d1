package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/fields"
)

// A command describes one view: its help, its own flags, and the function that builds its handlers.
type command struct {
	use, short, long, example string

	flags    func(*flags, *cobra.Command)
	handlers func(*session) ([]loop.Handler, error)
}

// commands lists the views. The first entry is the root command: cstream with no subcommand.
func commands() []command {
	return []command{{
		use: "cstream [INPUT]", short: "Read the stream of " + agentTitles(),
		long: "cstream reads the JSON stream of " + agentTitles() + `.
With no subcommand, it shows a run as it happens: the text, a line for each tool call,
and a summary. With --json or -q, it gives the agent's own events, with each message
once and no thinking.`,
		example: `  agent -p --output-format stream-json 'Explain this code' | cstream text --final
  cstream -p 'Fix the failing test' --only 'src/**' --check 'make test' --log logs/ -- --force
  cstream usage --by model --fail-on none logs/
  cstream -q .result run.ndjson`,
		handlers: (*session).watch,
		flags: func(f *flags, cmd *cobra.Command) {
			cmd.Flags().BoolVar(&f.verbose, "verbose", false, "show each edit's diff and each command's output")
			cmd.Flags().BoolVar(&f.thinking, "thinking", false, "show thinking too")
			cmd.Flags().BoolVar(&f.verbatim, "verbatim", false, "query every JSON value exactly as it came; failed runs do not affect the exit status")
		},
	}, {
		use: "text [INPUT]", short: "Print what the agent said, or with --schema its answer as JSON",
		long: "Print each of the agent's messages once, as it arrives, with a blank line between messages." +
			fieldsHelp("With --json or -q, each message is a record with these fields", records.Messages.Names()),
		example: `  agent -p --output-format stream-json 'Explain this code' | cstream text
  git diff | cstream text --final -p 'Review this:' -p - -- --mode ask --trust
  cstream text --schema review.json -q .verdict -p 'Review the last commit'`,
		handlers: (*session).text,
		flags: func(f *flags, cmd *cobra.Command) {
			cmd.Flags().BoolVar(&f.final, "final", false, "print only the answer of a successful run")
			cmd.Flags().StringVar(&f.schema, "schema", "", "print the answer as one line of JSON, or exit 3 if it does not fit the JSON Schema in `FILE`; with -p, the agent is given the schema")
			cmd.Flags().BoolVar(&f.thinking, "thinking", false, "show thinking too")
		},
	}, {
		use: "tools [INPUT]", short: "List what the agent did",
		long: "List each tool call as it ends. In a pipe, the columns are STATUS, TOOL, TARGET and DETAIL,\nseparated by tabs. --where chooses whole runs; to choose calls, use -q 'select(…)'." +
			fieldsHelp("With --json or -q, each call has these fields (the last four only with --full, or if the\nquery names them)", records.FullCalls.Names()) +
			fieldsHelp("With --by, each group has the fields that you group by, and", records.CallSums.Names()) +
			fieldsHelp("With --changed, each file has", records.ChangedFiles.Names()),
		example: `  cstream tools -q 'select(.status == "failed") | .output' run.ndjson
  cstream tools --by target --sort failed_calls --top 10 --since 7d logs/
  cstream tools --by run,target --sort calls --top 5 logs/`,
		handlers: (*session).tools,
		flags: func(f *flags, cmd *cobra.Command) {
			cmd.Flags().BoolVar(&f.changed, "changed", false, "list the files that changed")
			cmd.Flags().BoolVarP(&f.nul, "null", "z", false, "with --changed, end each path with NUL and do not quote it")
			cmd.Flags().BoolVar(&f.full, "full", false, "print records with args, result, output and diff, which can hold whole files")
			f.by.register(cmd, cmd.Flags(), "by", "group calls by a `LIST` of", anyOf, records.CallKeys.Names()...)
			f.registerFormat(cmd)
			f.registerRunSelection(cmd, f.callSortFields)
		},
	}, {
		use: "usage [INPUT]", short: "Add up tokens, time and cost",
		long: `Show what each run used, or add runs up in groups. A run counts once, however many copies
of its log there are. An unknown figure is never counted as 0. To report over old logs in
which some runs failed, add --fail-on none.` +
			fieldsHelp("With --json or -q, each run has these fields", records.Usage.Names()) +
			fieldsHelp("With --by or --total, each group has the fields that you group by, and", records.Sums.Names()),
		example: `  cstream usage --json run.ndjson
  cstream usage --by project,week --since 30d --fail-on none logs/
  cstream usage --by agent,model --sort cost_usd logs/`,
		handlers: (*session).usage,
		flags: func(f *flags, cmd *cobra.Command) {
			f.by.register(cmd, cmd.Flags(), "by", "group runs by a `LIST` of", anyOf, records.RunKeyNames()...)
			cmd.Flags().BoolVar(&f.total, "total", false, "add up all the runs")
			f.registerFormat(cmd)
			f.registerRunSelection(cmd, f.runSortFields)
		},
	}, {
		use: "runs [INPUT]", short: "List runs, with what each was asked and how it went",
		long: "List each run: when and where it was, how it went, its prompt, and where its log\nbegins." +
			fieldsHelp("Each run has these fields, which --json, -q, --where and --sort can use", records.Runs.Names()),
		example: `  cstream runs logs/
  cstream runs --where '.changed | index("auth.go")' logs/
  cstream runs --sort cost_usd --top 10 --since 7d logs/`,
		handlers: (*session).runs,
		flags: func(f *flags, cmd *cobra.Command) {
			f.registerFormat(cmd)
			f.registerRunSelection(cmd, f.runSortFields)
		},
	}, {
		use: "diff [INPUT]", short: "Print the run's changes as one patch",
		long: `Print the net change of each file, as a patch for git apply. If cstream started
the agent, the patch has every change on disk, except to files that git ignores. Otherwise
it has only the agent's own edits. To take a run back, use cstream undo.` +
			fieldsHelp("With --json or -q, each file has these fields", records.Diffs.Names()),
		example: `  cstream diff run.ndjson
  cstream diff --stat run.ndjson
  cstream diff run.ndjson > fix.patch`,
		handlers: (*session).diff,
		flags: func(f *flags, cmd *cobra.Command) {
			cmd.Flags().BoolVar(&f.stat, "stat", false, "print only how many lines each file gained and lost")
			f.registerRunSelection(cmd, f.runSortFields)
		},
	}, {
		use: "report [INPUT]", short: "Write a page about a run, to post or share",
		long: `Write a report for a reviewer: what the agent was asked, whether the run worked, what
changed and what failed. The Markdown fits in a pull request's comment. The HTML is
one file with the whole transcript.`,
		example: `  cstream report run.ndjson >> "$GITHUB_STEP_SUMMARY"
  cstream report --format html run.ndjson > run.html
  cstream report --sort started_at --top 1 logs/`,
		handlers: (*session).report,
		flags: func(f *flags, cmd *cobra.Command) {
			f.format.register(cmd, cmd.Flags(), "format", "write as `FORMAT`, one of", exactlyOne, "markdown", "html")
			cmd.Flags().BoolVar(&f.full, "full", false, "write the whole transcript, and shorten nothing")
			cmd.Flags().BoolVar(&f.thinking, "thinking", false, "include thinking in the transcript")
			f.registerRunSelection(cmd, f.runSortFields)
		},
	}}
}

// runSortFields returns the fields that --sort accepts in a view of runs, or of groups of runs.
func (f *flags) runSortFields() []string {
	if f.by == nil {
		return records.Runs.Names()
	}
	return fields.OfGroups(records.RunKeys(f.by, time.UTC), records.Sums).Names()
}

// callSortFields returns the fields that --sort accepts in a view of calls, or of groups of calls.
func (f *flags) callSortFields() []string {
	if f.by == nil {
		return dedup.CallFields.Names()
	}
	return slices.Concat(f.by, records.CallSums.Names())
}
