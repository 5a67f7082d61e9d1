package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/gate"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

// A pipeline is one use of the command: input, stages, view and exit status.
type pipeline struct {
	env   *Env
	flags *flags
	view  view

	out     *output
	verdict *verdict.Verdict
	gates   *gate.Gates
	masker  *mask.Masker // nil if the view is not masked
	ledger  usage.Ledger
	filter  choose.Filter
}

// newPipeline checks and compiles all that the flags name. It reads no input.
func newPipeline(env *Env, f *flags, v view, args []string) (*pipeline, error) {
	p := &pipeline{env: env, flags: f, view: v}
	screen := console.New(env.Stdout, env.Stderr, env.getenv("TERM"))
	stderr := &verdict.Stderr{W: escape.RunnersIn(env.getenv).Defuse(screen.Stderr)}
	if !f.redact.has("never") {
		stderr.Masker = newMasker(env, args)
	}
	if v.forPeople || f.redact.has("always") {
		p.masker = stderr.Masker
	}
	p.verdict = &verdict.Verdict{Options: verdict.Options{
		Stderr: stderr, Lenient: f.failOn.has("none"), Verbatim: f.verbatim,
		MentionDenied: v.hidesCalls && !f.limits.FailOnDenied, ShowsDeltas: v.showsDeltas,
	}}
	p.out = newOutput(env, f, screen, p.verdict)
	stderr.FlushOutput = p.out.w.Flush

	for _, step := range []func() error{p.compileQuery, p.compileGates, p.loadPrices, p.loadZone, p.compileChoice} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.gates.Choosing = p.filter.Any() || p.out.ranking.Any() && v.groupBy == nil
	p.out.concludeGates = sync.OnceValue(p.gates.Conclude)
	p.verdict.Gated = p.gates.Any()
	return p, nil
}

// run reads the source, and returns an *exitError unless all went well.
func (p *pipeline) run(src source) error {
	signals := catchSignals(p.env, src.child != nil && src.child.Agent() != nil)
	reading, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	in, err := openInput(reading, p.env, p.flags, src, p.verdict)
	if err != nil {
		return err
	}
	if limit := p.flags.timeout; limit > 0 {
		defer time.AfterFunc(limit, func() { stop(&verdict.TimeoutError{Limit: limit}) }).Stop()
	}
	if in.process != nil {
		p.gates.Stop = stop
	}
	in.decoder.BeforeWait = func() {
		if p.out.w.Flush() != nil && !in.logWorks() {
			stop(verdict.ErrNoOutput)
		}
	}
	closeInput := sync.OnceValues(func() (error, error) { return in.close(p.verdict.Stderr, p.flags.verbatim) })

	// Queries outlive the reading a little, so that what had arrived is still printed.
	querying, endQueries := context.WithCancel(context.Background())
	defer endQueries()
	done := make(chan int, 1)
	go func() {
		p.write(querying, in)
		done <- p.conclude(in, closeInput)
	}()
	status := waiter{
		signals: signals, done: done, process: in.process,
		stop: stop, endQueries: endQueries, completeLog: func() { _, _ = closeInput() },
	}.wait()
	p.out.screen.Stdout.HideStatus()
	if status != 0 {
		return &exitError{status: status}
	}
	return nil
}

func (p *pipeline) write(ctx context.Context, in *input) {
	p.out.ctx = ctx
	if p.out.query != nil && p.view.events != nil && in.size > 1<<20 {
		// gojq makes a kilobyte of garbage for each value. These untouched bytes make
		// the heap look larger, so that it is collected half as often.
		defer runtime.KeepAlive(make([]byte, 4<<20))
	}
	err := p.runView(ctx, in)
	p.out.screen.Stdout.HideStatus()
	err = cmp.Or(err, p.out.w.Flush())
	if err != nil && !console.IsClosedPipe(err) {
		p.verdict.Unusable(fmt.Errorf("cannot write the output: %w", verdict.WithoutPath(err)))
	}
}

func (p *pipeline) conclude(in *input, closeInput func() (childErr, logErr error)) int {
	childErr, logErr := closeInput()
	if in.process != nil {
		p.verdict.ChildStderr.End()
		p.verdict.ChildEnded(childErr)
		in.warnOfUnreadStdin(p.verdict)
	}
	if logErr != nil {
		p.verdict.Unusable(logErr)
	}
	p.out.concludeGates()
	return p.verdict.Conclude()
}
