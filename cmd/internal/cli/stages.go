package cli

import (
	"context"
	"iter"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

// runView puts the stages between the input and the view, and runs it.
func (p *pipeline) runView(ctx context.Context, in *input) error {
	in.decoder.Verbatim, in.decoder.Omit = p.flags.verbatim, p.omit()
	events := p.verdict.Inputs(dedup.OnError(dedup.Borrow(in.decoder), p.verdict.Error))
	if p.gates.OnCalls() {
		events = p.gates.Calls(ctx, events)
	}
	if p.learnsSecrets() {
		events = learning(p.masker, events)
	}
	// A paid run is not cut short, nor is its log, and no gate passes on what it has not read.
	readAll := in.process != nil || in.log != nil || p.gates.Any()
	if p.view.runs != nil {
		p.showProgress(in)
		return consume(p.out, p.chosenRuns(ctx, events), p.view.runs, readAll)
	}
	events = p.judged(events)
	if p.masker != nil {
		events = masking(p.masker, events)
	}
	if p.hasStatusLine() {
		events = p.showActivity(events, in)
	}
	return consume(p.out, events, p.view.events, readAll)
}

// omit returns what neither the view nor any stage needs.
func (p *pipeline) omit() wire.Omit {
	omit := p.view.omit
	if p.learnsSecrets() {
		omit &^= wire.OmitDetails | wire.OmitPrompts
	}
	if p.gates.OnCalls() {
		omit &^= wire.OmitDetails
	}
	if p.gates.HasBudget() {
		omit &^= wire.OmitPrompts // one may tell a run from its copy
	}
	if p.view.keep != 0 {
		omit &^= wire.OmitDetails | wire.OmitText
	}
	if p.hasStatusLine() {
		omit &^= wire.OmitThinking
	}
	return omit
}

func (p *pipeline) learnsSecrets() bool {
	return p.masker != nil && (p.view.showsOutput || p.flags.redact.has("always"))
}

// consume runs a view. With readAll it then reads whatever the view has left.
func consume[T any](out *output, items iter.Seq[T], view func(*output, iter.Seq[T]) error, readAll bool) error {
	if !readAll {
		return view(out, items)
	}
	next, stop := iter.Pull(items)
	defer stop()
	rest := func(yield func(T) bool) {
		for item, ok := next(); ok && yield(item); {
			item, ok = next()
		}
	}
	err := view(out, rest)
	rest(func(T) bool { return true })
	return err
}

// judged passes events on, and has every run count towards the exit status.
func (p *pipeline) judged(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		ended := func(count func(*dedup.Event) bool) {
			for ev := range events {
				goOn := yield(ev)
				if ev.Kind == dedup.RunEnded {
					p.judge(ev.Run)
					count(ev)
				}
				if !goOn {
					return
				}
			}
		}
		if !p.gates.HasBudget() {
			ended(func(*dedup.Event) bool { return true })
			return
		}
		for r := range p.ledger.Records(ended) {
			p.gates.Spend(r)
		}
	}
}

func (p *pipeline) judge(run *dedup.Run) {
	p.verdict.Run(run)
	p.gates.Run(run)
}

// chosenRuns yields the runs that the flags choose, and has only those count.
func (p *pipeline) chosenRuns(ctx context.Context, events iter.Seq[*dedup.Event]) iter.Seq[usage.Record] {
	if p.view.keep != 0 {
		events = dedup.Collect(events, p.view.keep)
	}
	runs := p.filter.Runs(ctx, p.ledger.Records(events))
	if p.view.groupBy == nil {
		runs = choose.Rank(p.out.ranking, runs, (*record.Maker).Run)
	}
	return func(yield func(usage.Record) bool) {
		chosen := 0
		for r := range runs {
			chosen++
			goOn := yield(p.masked(r))
			p.judge(r.Run)
			p.gates.Spend(r)
			if p.view.showsUsage {
				p.verdict.Usage(r.Run)
			}
			if !goOn {
				return
			}
		}
		p.out.screen.Stderr.HideStatus()
		p.verdict.Copies(p.ledger.Skipped)
		if p.filter.Timeless > 0 {
			p.verdict.Stderr.Say("left out " + style.Count(p.filter.Timeless, "run") + " with no time")
		}
		if chosen == 0 && p.filter.Any() {
			p.verdict.NoneChosen()
		}
	}
}

func (p *pipeline) masked(r usage.Record) usage.Record {
	if p.masker == nil {
		return r
	}
	return p.masker.Record(r)
}

func learning(m *mask.Masker, events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		for ev := range events {
			m.LearnEvent(ev)
			if !yield(ev) {
				return
			}
		}
	}
}

func masking(m *mask.Masker, events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		stage := m.NewStage()
		for ev := range events {
			for _, masked := range stage.Add(ev) {
				if !yield(masked) {
					return
				}
			}
		}
	}
}
