package cli

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/cmd/internal/answer"
	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/gate"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/filetype"
	"github.com/cstream/cstream/render/mask"
)

// A session is one invocation of the command: its input, its handlers and its exit status.
type session struct {
	env    *Env
	flags  *flags
	screen *console.Console
	in     *input
	out    *view.Output

	judge   *verdict.Judge
	gates   *gate.Gates
	checks  *gate.Checks
	masker  *mask.Masker   // nil if nothing is masked
	schema  *answer.Schema // nil without --schema
	chooser *choose.Chooser

	// queries is the context of all jq queries. After a signal it is cancelled a little later than the
	// reading, so that input which had already arrived is still printed.
	queries    context.Context
	endQueries func()
}

// runView returns the RunE function of a view. viewOf builds the view's handlers, and is called
// before any input is read or any child is started.
func runView(env *Env, f *flags, viewOf func(*session) ([]loop.Handler, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s := newSession(env, f, args)
		defer s.endQueries()
		if err := s.compile(); err != nil {
			return err
		}
		handlers, err := viewOf(s)
		if err != nil {
			return err
		}
		hasInput := len(args) > 0 || f.prompts != nil || cmd.ArgsLenAtDash() >= 0
		if !hasInput && !f.jq.NullInput && f.checks == nil && console.IsTerminal(env.stdinFile()) {
			return cmd.Help()
		}
		s.in.source, err = chooseSource(cmd, env, f, args)
		if err != nil {
			return err
		}
		if s.schema != nil && f.prompts != nil {
			requestSchema(s.schema, s.in.child)
		}
		jobs, err := s.openJob()
		if err != nil {
			return err
		}
		return s.run(handlers, jobs)
	}
}

func newSession(env *Env, f *flags, args []string) *session {
	s := &session{env: env, flags: f, screen: console.New(env.Stdout, env.Stderr, env.getenv("TERM"))}
	s.queries, s.endQueries = context.WithCancel(context.Background())
	if !f.redact.has("never") {
		s.masker = newMasker(env, args)
	}
	runners := display.RunnersIn(env.getenv)
	s.out = view.NewOutput(s.screen.Stdout)
	stderr := &verdict.Stderr{W: runners.Defuse(s.screen.Stderr), Masker: s.masker, FlushOutput: s.out.Flush}
	s.judge = &verdict.Judge{Stderr: stderr, Lenient: f.failOn.has("none"), Verbatim: f.verbatim}
	s.gates = &gate.Gates{Rules: f.limits, Dir: env.Dir, Judge: s.judge}
	s.checks = &gate.Checks{Commands: f.checks, Judge: s.judge}
	s.in = &input{env: env, flags: f, judge: s.judge, gates: s.gates}
	s.chooser = &choose.Chooser{Judge: s.judge, Context: s.queries}

	info := statOf(env.Stdout)
	s.out.IsFile, s.out.Runners, s.out.Judge, s.out.Context = info != nil && filetype.IsRegular(info), runners, s.judge, s.queries
	s.out.Look.Color, s.out.Look.Thinking, s.out.Values = s.colored(s.screen.Stdout), f.thinking, f.values
	return s
}

func (s *session) colored(stream *console.Stream) bool {
	color := s.flags.color
	return color.has("always") || !color.has("never") && stream.Smart && s.env.getenv("NO_COLOR") == ""
}

// run reads the input, and returns an *exitError unless all went well.
func (s *session) run(views, jobs []loop.Handler) error {
	in := s.in
	reading, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	in.recordsVerdict = in.isRecorded() && (s.gates.Any() || s.schema != nil || s.flags.checks != nil)
	handlers := slices.Concat(views, []loop.Handler{s.out.Flusher(), in.childHandler()}, s.gates.Handlers(s.queries))
	if in.recordsVerdict {
		handlers = append(handlers, s.checks.Handler(reading))
	}
	handlers = append(append(handlers, in.logHandler()), jobs...)
	if s.env.needsEverything {
		handlers = append(handlers, loop.Handler{Needs: loop.Needs{Text: true, Thinking: true, Calls: true, Contents: true, Lines: true, Comparisons: true}})
	}
	l := &loop.Loop{Handlers: handlers, Judge: s.judge, Masker: s.masker, Chooser: s.chooser, RecordsVerdict: in.recordsVerdict}

	signals := catchSignals(s.env, in.isAgent() || s.flags.checks != nil)
	in.needsDisk = slices.ContainsFunc(handlers, func(h loop.Handler) bool { return h.UsesDisk })
	if err := s.open(reading, signals, stop); err != nil {
		return s.reportStartFailure(jobs, err)
	}
	if limit := s.flags.timeout; limit > 0 {
		defer time.AfterFunc(limit, func() { stop(fmt.Errorf("timeout: the --timeout of %v ran out", limit)) }).Stop()
	}
	if in.process != nil {
		s.gates.Stop, s.checks.Process = stop, in.process
	}
	switch {
	case in.process != nil && s.gates.MayStop(): // a slow reader of the output must not delay a gate
		s.screen.Queue(math.MaxInt)
	case jobs != nil: // after a signal, a slow reader must not delay the job files
		s.screen.Queue(16)
	}
	in.decoder.BeforeWait = func() {
		if s.out.Flush() != nil && !in.hasOtherOutput() {
			stop(verdict.ErrNoOutput)
		}
	}
	if s.out.Values.Query != nil && s.chooser.Ledger == nil && in.size > 1<<20 {
		// gojq makes a kilobyte of garbage for each value. This ballast makes the heap look larger, so
		// that the garbage collector runs half as often. Its pages are never touched.
		defer runtime.KeepAlive(make([]byte, 4<<20))
	}
	// A report keeps a lot in memory, and at the default GC percent the heap would grow to twice that.
	if slices.ContainsFunc(handlers, func(h loop.Handler) bool { return h.Keep.Has(dedup.KeepSteps) }) {
		defer debug.SetGCPercent(debug.SetGCPercent(50))
	}

	done := make(chan int, 1)
	go func() { done <- l.Run(in.decoder).Status() }()
	status := s.wait(done, signals, stop)
	s.screen.Stdout.HideStatus()
	if status != 0 {
		return &exitError{status: status}
	}
	return nil
}
