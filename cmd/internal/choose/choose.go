// Package choose picks runs by their time and by conditions, and ranks them.
package choose

import (
	"context"
	"iter"
	"time"

	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/usage"
)

// A Choice says which runs count. Each counts once, however many copies of it are read.
type Choice struct {
	Since, Before time.Time // a zero time is no bound
	Where         []*filter.Query
	Ranking       Ranking

	Prices usage.Prices
	Judge  *verdict.Judge

	maker    record.Maker
	timeless int // counts the runs that were left out for having no time
}

// Any reports whether it may leave out a run that is no copy.
func (c *Choice) Any() bool { return c.filters() || c.Ranking != Ranking{} }

func (c *Choice) filters() bool { return c.hasBounds() || len(c.Where) > 0 }

func (c *Choice) hasBounds() bool { return !c.Since.IsZero() || !c.Before.IsZero() }

// Runs yields the records of the chosen runs, and then says what it left out.
func (c *Choice) Runs(ctx context.Context, ends iter.Seq[*dedup.Event]) iter.Seq[usage.PricedRun] {
	ledger, chosen := usage.Ledger{Prices: c.Prices}, 0
	filtered := func(yield func(usage.PricedRun) bool) {
		for r := range ledger.Records(ends) {
			if c.inTime(r.StartedAt) && c.meetsConditions(ctx, r) && !yield(r) {
				return
			}
		}
	}
	return func(yield func(usage.PricedRun) bool) {
		for r := range Rank(c.Ranking, filtered, (*record.Maker).Run) {
			chosen++
			if !yield(r) {
				return
			}
		}
		c.Judge.Stderr.SayCount("skipped ", ledger.Skipped, "run", " seen before, in whole or in part, to count each once")
		c.Judge.Stderr.SayCount("left out ", c.timeless, "run", " with no time")
		if chosen == 0 && c.filters() {
			c.Judge.NoneChosen()
		}
	}
}

func (c *Choice) inTime(at time.Time) bool {
	if c.hasBounds() && at.IsZero() {
		c.timeless++
		return false
	}
	return !at.Before(c.Since) && (c.Before.IsZero() || at.Before(c.Before))
}

func (c *Choice) meetsConditions(ctx context.Context, r usage.PricedRun) bool {
	if len(c.Where) == 0 {
		return true
	}
	v := c.maker.Run(r)
	for _, condition := range c.Where {
		ok, err := condition.Test(ctx, v)
		if err != nil {
			c.Judge.ConditionError("--where", err)
		}
		if !ok {
			return false
		}
	}
	return true
}
