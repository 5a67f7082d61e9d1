// Package choose decides which runs count: by their time, by conditions and by their rank.
package choose

import (
	"context"
	"time"

	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/usage"
)

// A Chooser is given every run, and gives back the runs that count. With only a Judge, every run
// counts as soon as it has ended, and has no price.
type Chooser struct {
	Judge *verdict.Judge
	// Ledger, if set, prices the runs, and counts each once however many copies of it are read.
	// The other fields need it.
	Ledger *usage.Ledger

	Since, Before time.Time // a zero time is no bound
	Where         []*filter.Query
	Context       context.Context // ends a condition that loops
	Ranking       fields.Ranking[usage.PricedRun]

	ready    []usage.PricedRun
	record   []byte
	matched  int // how many runs were in time and met the conditions
	timeless int // how many were left out for having no time
}

// MayLeaveOut reports whether a run that is no copy may fail to count.
func (c *Chooser) MayLeaveOut() bool { return c.filters() || c.Ranking.By != nil || c.Ranking.Top != 0 }

func (c *Chooser) filters() bool { return c.hasBounds() || len(c.Where) > 0 }

func (c *Chooser) hasBounds() bool { return !c.Since.IsZero() || !c.Before.IsZero() }

// Add takes a run that has ended, and returns the runs that are now known to count. The slice is on
// loan until the next call.
func (c *Chooser) Add(run *dedup.Run, t *dedup.Transcript) []usage.PricedRun {
	if c.Ledger == nil {
		c.ready = append(c.ready[:0], usage.PricedRun{Run: run, Transcript: t})
		return c.ready
	}
	return c.choose(c.Ledger.Add(run, t))
}

// Flush returns the runs that had to wait for the end of the input.
func (c *Chooser) Flush() []usage.PricedRun {
	if c.Ledger == nil {
		return nil
	}
	return append(c.choose(c.Ledger.Flush()), c.Ranking.Flush()...)
}

func (c *Chooser) choose(runs []usage.PricedRun) []usage.PricedRun {
	c.ready = c.ready[:0]
	for _, r := range runs {
		if !c.isInTime(r.StartedAt) || !c.meetsConditions(r) {
			continue
		}
		if c.matched++; c.Ranking.Add(r) {
			c.ready = append(c.ready, r)
		}
	}
	return c.ready
}

func (c *Chooser) isInTime(at time.Time) bool {
	if c.hasBounds() && at.IsZero() {
		c.timeless++
		return false
	}
	return !at.Before(c.Since) && (c.Before.IsZero() || at.Before(c.Before))
}

func (c *Chooser) meetsConditions(r usage.PricedRun) bool {
	if len(c.Where) > 0 {
		c.record = records.Runs.AppendJSON(c.record[:0], r)
	}
	for _, condition := range c.Where {
		ok, err := condition.Test(c.Context, decode.Value{Source: r.Input.Name, Line: r.Line, JSON: c.record})
		if err != nil {
			c.Judge.ConditionError("--where", err)
		}
		if !ok {
			return false
		}
	}
	return true
}

// SayWhatWasLeftOut follows Flush.
func (c *Chooser) SayWhatWasLeftOut() {
	if c.Ledger != nil {
		c.Judge.Stderr.SayCount("skipped ", c.Ledger.Skipped, "run", " seen before, in whole or in part, to count each once")
	}
	c.Judge.Stderr.SayCount("left out ", c.timeless, "run", " with no time")
	if c.matched == 0 && c.filters() {
		c.Judge.Report(verdict.RunFailed, "no run meets the conditions")
	}
}
