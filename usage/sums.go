package usage

import (
	"iter"
	"math/big"

	"github.com/cstream/cstream/decode/wire"
)

// Sums add up what is known of some runs. A sum is nil where nothing is.
type Sums struct {
	Runs             int
	RunsWithoutUsage int
	RunsWithoutPrice int // among those with usage

	Duration                             *big.Int // in milliseconds
	Calls                                *big.Int
	Input, Output, CacheRead, CacheWrite *big.Int
	Cached, Reasoning, Total             *big.Int
	Cost                                 *wire.Dollars
}

// Totals adds up all the records.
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
		s.AddTokens(*r.Tokens, r.Cost)
	}
}

// AddRun adds all of a run but its tokens and cost.
func (s *Sums) AddRun(r PricedRun) {
	s.Runs++
	add(&s.Calls, int64(r.Calls))
	if r.Duration.Known {
		add(&s.Duration, r.Duration.Value.Milliseconds())
	}
	switch {
	case r.Tokens == nil:
		s.RunsWithoutUsage++
	case r.Cost == nil:
		s.RunsWithoutPrice++
	}
}

// AddTokens adds some tokens with their cost, such as those of one model of a run.
func (s *Sums) AddTokens(t Tokens, cost *wire.Dollars) {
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
