package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/filter"
)

// flags are those that every view takes.
type flags struct {
	json        bool
	color       choice
	failOn      choice
	log         string
	idleTimeout time.Duration

	prompts    []string
	agent      string
	grace      time.Duration
	graceGiven bool

	query                        string
	hasQuery                     bool
	jq                           filter.Options
	raw, compact, joined, judged bool

	// Not every view takes these.
	thinking, verbatim bool
}

func (f *flags) register(root *cobra.Command) {
	p := root.PersistentFlags()
	p.BoolVar(&f.json, "json", false, "print JSON, one value a line")
	f.color.register(root, p, "color", "colour the output: `WHEN` is", "auto", "always", "never")
	f.failOn.isList = true
	f.failOn.register(root, p, "fail-on", "exit 3 on such tool calls, or (none) exit 0 on bad runs; `LIST` has any of", "denied", "failed", "none")
	p.StringVar(&f.log, "log", "", "append the input, as it came, to `FILE`")
	p.DurationVar(&f.idleTimeout, "idle-timeout", 0, "give up after this `DURATION` without input, such as 20m")

	p.StringArrayVarP(&f.prompts, "prompt", "p", nil, "start the agent on this `TEXT`; it may repeat, and - is stdin")
	p.StringVar(&f.agent, "agent", "", "the `PATH` of Cursor's CLI for -p (default $CSTREAM_AGENT, or it is looked for)")
	p.DurationVar(&f.grace, "grace", 10*time.Second, "stop the agent after this `DURATION` of silence past its result")

	p.StringVarP(&f.query, "query", "q", "", "run a jq `EXPR` on each event or record")
	p.BoolVarP(&f.raw, "raw-output", "r", false, "print strings bare, also with --json")
	p.BoolVarP(&f.compact, "compact-output", "c", false, "do not indent JSON on a terminal")
	p.BoolVarP(&f.joined, "join-output", "j", false, "like -r, with no newline after each output")
	p.BoolVarP(&f.jq.NullInput, "null-input", "n", false, "run the query once, on null; it may call input and inputs")
	p.BoolVarP(&f.jq.Slurp, "slurp", "s", false, "run the query once, on an array of everything")
	p.BoolVarP(&f.judged, "exit-status", "e", false, "exit 3 if the last output is false or null, or there is none")
	f.jq.Args, f.jq.JSONArgs = pairs{}, pairs{}
	p.Var(pairs(f.jq.Args), "arg", "set $NAME to a string: `NAME VALUE`")
	p.Var(pairs(f.jq.JSONArgs), "argjson", "set $NAME to JSON: `NAME VALUE`")

	for _, name := range []string{"prompt", "query", "arg", "argjson", "grace", "idle-timeout"} {
		complete(root, name, cobra.NoFileCompletions)
	}
}

// settle checks the flags against each other, and works out what they imply.
func (f *flags) settle(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	f.graceGiven, f.hasQuery = given("grace"), given("query")
	if !f.hasQuery && (f.raw || f.joined || f.judged || f.jq.NullInput || f.jq.Slurp) {
		f.json, f.hasQuery = true, true // as in jq, the query is "." unless one is given
	}
	f.json = f.json || !f.hasQuery && (f.compact || f.verbatim)
	switch {
	case f.idleTimeout < 0 || f.grace < 0:
		return errors.New("a duration cannot be negative")
	case given("log") && (f.log == "" || f.log == "-"):
		return errors.New("--log needs the name of a file")
	case f.verbatim && (f.failOn.has("denied") || f.failOn.has("failed")):
		return errors.New("--verbatim does not look at tool calls, so --fail-on cannot judge them")
	case given("agent") && f.prompts == nil:
		return errors.New("--agent goes with -p; to run a command of your own, put it after --")
	}
	return nil
}

// wantsValues reports whether a view's JSON values are wanted instead of its text.
func (f *flags) wantsValues() bool { return f.json || f.hasQuery }
