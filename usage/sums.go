package usage

import (
	"cmp"
	"iter"
	"math/big"
	"slices"

	"github.com/cstream/cstream/decode/wire"
)

// Sums are the totals of some runs. A sum is nil if no run has a known value for it.
type Sums struct {
	Runs                                  int
	RunsWithoutUsage                      int
	RunsWithoutPrice                      int // runs that have usage but no cost
	RunsAtListPrice, RunsWithPartialUsage int

	// Unpriced has the first ten keys that a prices file needs in order to give every run a cost. A
	// key is a model's name, or the agent's name for a model that has no name.
	Unpriced []string

	IsEstimate   bool // some of the cost is at list prices
	IsLowerBound bool // some runs used more tokens than they report

	Duration                             *big.Int // in milliseconds, as are Wall and Time
	Wall                                 *big.Int
	Time                                 *big.Int // the sum of each run's Elapsed
	Calls                                *big.Int
	Input, Output, CacheRead, CacheWrite *big.Int
	Cached, Reasoning, Total             *big.Int
	Cost                                 *wire.Dollars
}

// Totals adds up all the runs.
func Totals(records iter.Seq[PricedRun]) (s Sums) {
	for r := range records {
		s.Add(r)
	}
	return s
}

// Add adds one run.
func (s *Sums) Add(r PricedRun) {
	s.AddRun(r)
	if r.Tokens != nil {
		s.AddTokens(r, *r.Tokens, r.Cost)
	}
}

// AddRun adds everything about a run except its tokens and cost.
func (s *Sums) AddRun(r PricedRun) {
	s.Runs++
	add(&s.Calls, int64(r.Calls))
	if r.Duration.Known {
		add(&s.Duration, r.Duration.Value.Milliseconds())
	}
	if wall := r.Wall(); wall.Known {
		add(&s.Wall, wall.Value.Milliseconds())
	}
	if took := r.Elapsed(); took.Known {
		add(&s.Time, took.Value.Milliseconds())
	}
	if r.IsPartial() {
		s.RunsWithPartialUsage++
	}
	switch {
	case r.Basis == FromList:
		s.RunsAtListPrice++
	case r.Tokens == nil:
		s.RunsWithoutUsage++
	case r.Cost == nil:
		s.RunsWithoutPrice++
	}
	for _, m := range r.Models {
		if key := cmp.Or(m.Model, r.Agent.Name); m.Cost == nil && len(s.Unpriced) < 10 && !slices.Contains(s.Unpriced, key) {
			s.Unpriced = append(s.Unpriced, key)
		}
	}
}

// AddTokens adds some of a run's tokens and their cost, such as one model's share.
func (s *Sums) AddTokens(r PricedRun, t Tokens, cost *wire.Dollars) {
	s.IsEstimate, s.IsLowerBound = s.IsEstimate || r.Basis == FromList, s.IsLowerBound || r.IsPartial()
	add(&s.Input, t.Input)
	add(&s.Output, t.Output)
	add(&s.CacheRead, t.CacheRead)
	add(&s.CacheWrite, t.CacheWrite)
	add(&s.Cached, t.Cached())
	add(&s.Total, t.Total())
	if t.Reasoning.Known {
		add(&s.Reasoning, t.Reasoning.Value)
	}
	s.Cost = s.Cost.Plus(cost)
}

func add(sum **big.Int, n int64) {
	if *sum == nil {
		*sum = new(big.Int)
	}
	(*sum).Add(*sum, big.NewInt(n))
}
