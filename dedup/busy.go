package dedup

import (
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// busy holds when a run's calls were open.
type busy []period

type period struct{ start, end time.Time }

// add takes a call that has ended. One that never did lasts to the run's end.
func (b *busy) add(c *Call, last time.Time) {
	switch {
	case c.StartedAt.IsZero():
	case c.Duration.Known:
		*b = append(*b, period{c.StartedAt, c.StartedAt.Add(c.Duration.Value)})
	case c.Status == CallUnfinished || c.Status == CallBackground:
		*b = append(*b, period{c.StartedAt, last})
	}
}

// total counts no time twice. It is unknown if there were calls, and none had times.
func (b busy) total(calls int) (sum wire.Maybe[time.Duration]) {
	slices.SortFunc(b, func(x, y period) int { return x.start.Compare(y.start) })
	var covered time.Time
	for _, p := range b {
		if p.start.After(covered) {
			covered = p.start
		}
		if p.end.After(covered) {
			sum.Value, covered = sum.Value+p.end.Sub(covered), p.end
		}
	}
	sum.Known = len(b) > 0 || calls == 0
	return sum
}
