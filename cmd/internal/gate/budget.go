package gate

import (
	"fmt"
	"math/big"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/usage"
)

// A Budget limits the sum of all the runs.
type Budget struct {
	MaxTokens wire.Maybe[int64]
	MaxCost   *big.Rat // nil is no limit
}

// HasBudget reports whether either limit is set.
func (b *Budget) HasBudget() bool { return b.MaxTokens.Known || b.MaxCost != nil }

type spending struct {
	usage.Sums
	partlyKnown int // runs that used more than their figures say
}

// Spend counts a run against the budget.
func (g *Gates) Spend(r usage.Record) {
	if !g.HasBudget() {
		return
	}
	g.spent.Add(r)
	if r.Tokens != nil && r.Usage.Incomplete {
		g.spent.partlyKnown++
	}
}

func (g *Gates) concludeBudget() {
	s := &g.spent
	unknown := s.RunsWithoutUsage + s.partlyKnown
	if g.MaxTokens.Known {
		flag := fmt.Sprint("--max-tokens ", g.MaxTokens.Value, ": ")
		switch {
		case s.Total != nil && s.Total.Cmp(big.NewInt(g.MaxTokens.Value)) > 0:
			g.fail(flag + style.Sum(s.Total) + " tokens were used")
		case unknown > 0:
			g.fail(flag + "the tokens of " + style.Count(unknown, "run") + " are unknown, in whole or in part")
		}
	}
	if g.MaxCost != nil {
		places, _ := g.MaxCost.FloatPrec()
		flag := "--max-cost " + g.MaxCost.FloatString(places) + ": "
		switch {
		case s.Cost != nil && s.Cost.Cmp(g.MaxCost) > 0:
			g.fail(flag + "the cost is " + style.Dollars(s.Cost))
		case unknown > 0:
			g.fail(flag + "the cost of " + style.Count(unknown, "run") + " is unknown, in whole or in part")
		case s.RunsWithoutPrice > 0:
			g.fail(flag + "the cost of " + style.Count(s.RunsWithoutPrice, "run") + " is unknown for want of a price; see --prices")
		}
	}
}
