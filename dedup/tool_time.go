package dedup

import (
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// callPeriods are the periods during which a run's calls were open.
type callPeriods []period

type period struct{ start, end time.Time }

// add records the period of a call that has ended. A call that never completed lasts until last,
// the time of the run's latest event.
func (ps *callPeriods) add(c *Call, last time.Time) {
	switch {
	case c.StartedAt.IsZero():
	case c.Duration.Known:
		*ps = append(*ps, period{c.StartedAt, c.StartedAt.Add(c.Duration.Value)})
	case c.Status == CallUnfinished || c.Status == CallBackground:
		*ps = append(*ps, period{c.StartedAt, last})
	}
}

// total returns the time during which at least one call was open. It is unknown if the run made
// calls and none of them had times.
func (ps callPeriods) total(calls int) (sum wire.Maybe[time.Duration]) {
	slices.SortFunc(ps, func(x, y period) int { return x.start.Compare(y.start) })
	var covered time.Time
	for _, p := range ps {
		if p.start.After(covered) {
			covered = p.start
		}
		if p.end.After(covered) {
			sum.Value, covered = sum.Value+p.end.Sub(covered), p.end
		}
	}
	sum.Known = len(ps) > 0 || calls == 0
	return sum
}
