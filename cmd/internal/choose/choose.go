// Package choose picks runs by their time and by conditions, and ranks them.
package choose

import (
	"context"
	"iter"
	"time"

	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/usage"
)

// A Filter says which runs to keep. The zero value keeps all.
type Filter struct {
	Since, Before time.Time // a zero time is no bound
	Where         []*filter.Query
	OnError       func(error) // of a condition; that run is left out

	Timeless int // counts the runs that were left out for having no time
}

// Any reports whether it leaves any run out.
func (f *Filter) Any() bool { return f.hasBounds() || len(f.Where) > 0 }

func (f *Filter) hasBounds() bool { return !f.Since.IsZero() || !f.Before.IsZero() }

// Runs yields the runs that pass.
func (f *Filter) Runs(ctx context.Context, runs iter.Seq[usage.Record]) iter.Seq[usage.Record] {
	return func(yield func(usage.Record) bool) {
		var maker record.Maker
		for r := range runs {
			if f.inTime(r.StartedAt) && f.meetsConditions(ctx, &maker, r) && !yield(r) {
				return
			}
		}
	}
}

func (f *Filter) inTime(at time.Time) bool {
	if f.hasBounds() && at.IsZero() {
		f.Timeless++
		return false
	}
	return !at.Before(f.Since) && (f.Before.IsZero() || at.Before(f.Before))
}

func (f *Filter) meetsConditions(ctx context.Context, maker *record.Maker, r usage.Record) bool {
	if len(f.Where) == 0 {
		return true
	}
	v := maker.Run(r)
	for _, condition := range f.Where {
		ok, err := condition.Test(ctx, v)
		if err != nil {
			f.OnError(err)
		}
		if !ok {
			return false
		}
	}
	return true
}
