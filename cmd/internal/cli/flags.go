package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cstream/cstream/cmd/internal/gate"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/decode/wire"
)

// flags holds the flags of all the views.
type flags struct {
	given func(flag string) bool // reports whether the command line has a flag

	prompts            []string
	agent, log, tree   string
	grace, idleTimeout time.Duration

	color, redact choices
	prices        string

	queryFlags

	report, patch string
	github        bool

	failOn         choices
	failIf, stopIf []string
	checks         []string
	limits         gate.Rules // without FailIf and StopIf, which compile fills in later
	timeout        time.Duration

	since, until, sort string
	reverse            bool
	where              []string
	top                wire.Maybe[int64]

	// Each of these belongs to one view, or to a few.
	thinking, verbatim, verbose, final, changed, nul, full, total, stat bool
	schema                                                              string
	by, format                                                          choices
}

func (f *flags) register(root *cobra.Command) {
	set := root.PersistentFlags()

	set.StringArrayVarP(&f.prompts, "prompt", "p", nil, "start the agent with this `TEXT` as its prompt; - means stdin, and several are joined")
	set.StringVar(&f.agent, "agent", "", agentHelp())
	set.StringVar(&f.log, "log", "", "append the stream to `FILE`; with a name that ends in /, make a new file in that folder")
	set.StringVar(&f.tree, "tree", "", "take `DIR` as the run's folder when recording changes on disk; none turns the recording off")
	set.Func("grace", "stop the agent if it is still running this `DURATION` after its result (default 10s)", setDuration(&f.grace))
	set.Func("idle-timeout", "give up after this `DURATION` without input, such as 20m", setDuration(&f.idleTimeout))
	assignTopic(set, "input")

	set.BoolVar(&f.values.JSON, "json", false, "print JSON, one value a line")
	f.color.register(root, set, "color", "colour the output: `WHEN` is", exactlyOne, "auto", "always", "never")
	f.redact.register(root, set, "redact", "mask secrets; auto masks only the output that is meant for people. `WHEN` is", exactlyOne, "auto", "always", "never")
	set.StringVar(&f.prices, "prices", "", "prefer the prices in this JSON `FILE` to the built-in list; none turns the list off (default $CSTREAM_PRICES)")
	complete(root, "prices", cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt))
	assignTopic(set, "output")

	f.registerQuery(set)

	set.StringVar(&f.report, "report", "", "also write the report to `FILE`: HTML if its name ends in .html, and otherwise Markdown")
	set.StringVar(&f.patch, "patch", "", "also write the changes to `FILE`, as cstream diff prints them")
	set.BoolVar(&f.github, "github", false, "in GitHub Actions, also write the step's summary, its errors and its outputs")
	assignTopic(set, "job")

	f.failOn.register(root, set, "fail-on", "exit 3 if a call has a status in `LIST`. With none, exit 0 even for failed runs and damaged lines. The choices are", anyOf, "denied", "failed", "none")
	set.StringArrayVar(&f.failIf, "fail-if", nil, "exit 3 if this jq `EXPR` is true of a call when it ends")
	set.StringArrayVar(&f.stopIf, "stop-if", nil, "stop the agent and exit 3 if this jq `EXPR` is true of a call when it begins")
	set.Func("only", "allow changes only to files that match this `GLOB`, or exit 3; !GLOB forbids files (repeatable)", f.limits.Only.Add)
	set.StringArrayVar(&f.checks, "check", nil, "after a run that passes the gates, run this `COMMAND`, and exit 3 if the command fails (repeatable)")
	set.Func("max-calls", "stop the agent and exit 3 if a run begins more than `N` calls", setCount(&f.limits.MaxCalls, 0))
	set.Func("max-tokens", "stop the agent and exit 3 if the runs used more than `N` tokens, or their tokens are unknown", setCount(&f.limits.MaxTokens, 0))
	set.Func("max-cost", "stop the agent and exit 3 if the runs cost more than `USD` dollars, or their cost is unknown", setDollars(&f.limits.MaxCost))
	set.Func("timeout", "stop the agent and exit 124 after this `DURATION`, which includes the checks", setDuration(&f.timeout))
	assignTopic(set, "gates")

	completeNothing(root, "prompt", "query", "arg", "argjson", "grace", "idle-timeout", "fail-if", "stop-if", "check", "max-calls", "max-tokens", "max-cost", "timeout")
}

// registerRunSelection adds the flags that choose and sort runs. fields returns the completions for
// --sort.
func (f *flags) registerRunSelection(cmd *cobra.Command, fields func() []string) {
	set := cmd.Flags()
	set.StringVar(&f.since, "since", "", "keep the runs from this `TIME` on: a date, a month, an RFC 3339 time, or an age such as 90m or 7d")
	set.StringVar(&f.until, "until", "", "keep the runs up to this `TIME`, including all of a day or a month")
	set.StringArrayVar(&f.where, "where", nil, "keep the runs for which this jq `EXPR` is true; cstream runs --help lists the fields")
	set.StringVar(&f.sort, "sort", "", "sort by this `FIELD`, with the largest or latest first")
	set.BoolVar(&f.reverse, "reverse", false, "with --sort, put the smallest or earliest first; unknown values stay last")
	set.Func("top", "keep only the first `N`", setCount(&f.top, 1))
	completeNothing(cmd, "since", "until", "where", "top")
	complete(cmd, "sort", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return fields(), cobra.ShellCompDirectiveNoFileComp
	})
}

func (f *flags) registerFormat(cmd *cobra.Command) {
	f.format.register(cmd, cmd.Flags(), "format", "print as `FORMAT`, one of", exactlyOne, "table", "markdown", "csv", "json")
}

func agentHelp() string {
	return "the agent for -p: " + strings.Join(records.AgentNames(), ", ") + " or a `PATH` (default $CSTREAM_AGENT, or " + records.AgentNames()[0] + ")"
}

func completeNothing(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		complete(cmd, name, cobra.NoFileCompletions)
	}
}

// resolve fills in the settings that other flags imply, and refuses flags that do not go together.
func (f *flags) resolve(cmd *cobra.Command) error {
	f.given = cmd.Flags().Changed
	if err := f.resolveQuery(f.given); err != nil {
		return err
	}
	name, asksForValues := cmd.Name(), f.wantsValues()
	defaultsToJSON := f.verbatim || name == "tools" && f.full && !f.format.has("csv")
	f.values.JSON = f.values.JSON || f.format.has("json") || defaultsToJSON && !f.hasQuery
	if !cmd.HasParent() {
		f.hasQuery = f.wantsValues() // so that --json prints events in one form, however they were saved
	}
	f.limits.FailOnDenied, f.limits.FailOnFailed = f.failOn.has("denied"), f.failOn.has("failed")
	lacksName := func(flag, name string) bool { return f.given(flag) && (name == "" || name == "-") }
	hasOtherFormat := f.format != nil && !f.format.has("json")
	for _, rule := range []struct {
		isBroken bool
		message  string
	}{
		{lacksName("log", f.log), "--log needs the name of a file, or of a folder with / at its end"},
		{f.verbatim && (f.limits.Any() || len(f.failIf)+len(f.stopIf)+len(f.checks) > 0), "--verbatim does not look at runs or tool calls, so --fail-on and the gates cannot judge them"},
		{slices.ContainsFunc(f.checks, func(command string) bool { return strings.TrimSpace(command) == "" }), "the command of --check is empty"},
		{lacksName("report", f.report) || lacksName("patch", f.patch), "--report and --patch need the name of a file; to print to stdout, use cstream report or cstream diff"},
		{f.verbatim && f.hasJob(), "--verbatim does not look at runs, so it cannot be used with --report, --patch or --github"},
		{f.verbatim && f.redact.has("always"), "--verbatim keeps deltas, and a secret that is split between deltas cannot be masked; use --json --redact always"},
		{f.given("tree") && f.tree == "", "--tree needs the name of a folder, or none"},
		{f.given("agent") && f.prompts == nil, "--agent needs -p; to run a command of your own, put it after --"},
		{f.verbose && f.wantsValues(), "--verbose is for watching, and cannot be used with --json or -q"},
		{f.nul && (!f.changed || asksForValues), "-z needs --changed, and cannot be used with --json or -q"},
		{f.changed && (f.full || f.sort != "" || f.reverse || f.top.Known || f.by != nil || hasOtherFormat), "--changed cannot be used with --full, --by, --sort, --top or --format"},
		{f.full && f.by != nil, "--full cannot be used with --by"},
		{f.total && f.by != nil, "--total cannot be used with --by; a table of groups ends with the total"},
		{f.stat && f.wantsValues(), "--stat cannot be used with --json or -q"},
		{name == "report" && f.wantsValues(), "a report has no records; for --json or -q, use cstream runs"},
		{hasOtherFormat && f.wantsValues(), "--format " + strings.Join(f.format, "") + " cannot be used with --json or -q"},
	} {
		if rule.isBroken {
			return errors.New(rule.message)
		}
	}
	return nil
}

func (f *flags) choosesRuns() bool { return f.since != "" || f.until != "" || f.where != nil }

func (f *flags) hasJob() bool { return f.report != "" || f.patch != "" || f.github }

// outputFormat returns the format that the flags ask for.
func (f *flags) outputFormat() view.Format {
	switch {
	case f.wantsValues():
		return view.JSON
	case f.stat:
		return view.Stat
	case f.nul:
		return view.NUL
	}
	return view.Format(strings.Join(f.format, ""))
}

// wantsValues reports whether a view's JSON values are wanted instead of its text.
func (f *flags) wantsValues() bool { return f.values.JSON || f.hasQuery }

// flagError rewrites pflag's errors, which repeat the argument and so could reveal an API key.
func (f *flags) flagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	var invalid *pflag.InvalidValueError
	switch {
	case errors.As(err, &unknown) && unknown.GetSpecifiedShortnames() != "":
		err = errors.New("unknown shorthand flag: -" + unknown.GetSpecifiedName())
	case errors.As(err, &unknown):
		err = errors.New("unknown flag: --" + flagName(unknown.GetSpecifiedName()))
	case errors.As(err, &invalid):
		err = fmt.Errorf("bad value for --%s: %w", invalid.GetFlag().Name, withoutValue(invalid))
	case errors.As(err, new(*pflag.InvalidSyntaxError)):
		err = errors.New("a flag has too many dashes, or no name")
	}
	if f.prompts != nil && invalid == nil {
		err = fmt.Errorf("%w; the agent's own flags go after --", err)
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// flagName cuts an unknown flag short at the first character that cannot be part of a flag's name.
func flagName(given string) string {
	if end := strings.IndexFunc(given, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }); end >= 0 {
		return given[:end] + "…"
	}
	return given
}

func withoutValue(invalid *pflag.InvalidValueError) error {
	if invalid.GetFlag().Value.Type() == "bool" {
		return errors.New("it takes no value")
	}
	return invalid.Unwrap()
}
