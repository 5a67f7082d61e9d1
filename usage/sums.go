package usage

import (
	"iter"
	"math/big"

	"github.com/cstream/cstream/decode"
)

// Sums add up what is known of some runs. A sum is nil where nothing is.
type Sums struct {
	Runs             int
	RunsWithoutUsage int
	RunsWithoutPrice int // among those with usage

	Duration, Calls                      *big.Int
	Input, Output, CacheRead, CacheWrite *big.Int
	Cached, Reasoning, Total             *big.Int
	Cost                                 *big.Rat
}

// Totals adds up all the records.
func Totals(records iter.Seq[Record]) (s Sums) {
	for r := range records {
		s.Add(r)
	}
	return s
}

// Add adds one run.
func (s *Sums) Add(r Record) {
	s.Runs++
	add(&s.Calls, int64(r.Calls))
	addKnown(&s.Duration, r.Duration)
	t := r.Tokens
	if t == nil {
		s.RunsWithoutUsage++
		return
	}
	add(&s.Input, t.Input)
	add(&s.Output, t.Output)
	add(&s.CacheRead, t.CacheRead)
	add(&s.CacheWrite, t.CacheWrite)
	add(&s.Cached, t.Cached())
	add(&s.Total, t.Total())
	addKnown(&s.Reasoning, t.Reasoning)
	switch {
	case r.Cost == nil:
		s.RunsWithoutPrice++
	case s.Cost == nil:
		s.Cost = new(big.Rat).Set(r.Cost)
	default:
		s.Cost.Add(s.Cost, r.Cost)
	}
}

func add(sum **big.Int, n int64) {
	if *sum == nil {
		*sum = new(big.Int)
	}
	(*sum).Add(*sum, big.NewInt(n))
}

func addKnown(sum **big.Int, n decode.Int) {
	if n.Known {
		add(sum, n.Value)
	}
}
