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

// A Chooser is given every run, and returns the runs that count. If only Judge is set, every run
// counts as soon as it has ended, and has no price.
type Chooser struct {
	Judge *verdict.Judge
	// Ledger, if set, prices the runs and drops duplicates. Without a Ledger, the fields below have no
	// effect.
	Ledger *usage.Ledger

	Since, Before time.Time // the zero time means no limit
	Where         []*filter.Query
	Context       context.Context // cancels a condition that never ends
	Ranking       fields.Ranking[usage.PricedRun]

	Undated int // counts the runs that were left out because their time is unknown

	ready   []usage.PricedRun
	record  []byte
	matched int // runs that were in the time range and met the conditions
}

// MayLeaveOut reports whether a run may be left out for any reason other than being a duplicate.
func (c *Chooser) MayLeaveOut() bool { return c.filters() || c.Ranking.By != nil || c.Ranking.Top != 0 }

func (c *Chooser) filters() bool { return c.hasBounds() || len(c.Where) > 0 }

func (c *Chooser) hasBounds() bool { return !c.Since.IsZero() || !c.Before.IsZero() }

// Add takes a run that has ended, and returns the runs that are now known to count. The slice is
// valid until the next call.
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
		if !c.isInTimeRange(r.StartedAt) || !c.meetsConditions(r) {
			continue
		}
		c.matched++
		if c.Ranking.Add(r) {
			c.ready = append(c.ready, r)
		}
	}
	return c.ready
}

func (c *Chooser) isInTimeRange(at time.Time) bool {
	if c.hasBounds() && at.IsZero() {
		c.Undated++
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

// SayWhatWasLeftOut says on stderr how many runs were left out as duplicates or for having no date. It
// reports a failure if the filters matched no run. Call it after Flush.
func (c *Chooser) SayWhatWasLeftOut() {
	if c.Ledger != nil {
		c.Judge.Stderr.SayCount("skipped ", c.Ledger.Skipped, "run", " seen before, whole or truncated, so that no run counts twice")
	}
	c.Judge.Stderr.SayCount("left out ", c.Undated, "run", " with no time")
	if c.matched == 0 && c.filters() {
		c.Judge.Report(verdict.RunFailed, "no run meets the conditions")
	}
}
