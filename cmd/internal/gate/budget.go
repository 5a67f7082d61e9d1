package gate

import (
	"fmt"
	"math/big"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// hasBudget reports whether any gate limits the sum of all the runs.
func (r *Rules) hasBudget() bool { return r.MaxTokens.Known || r.MaxCost != nil }

// budgetHandler applies --max-tokens and --max-cost. It has its own ledger, so that it counts each
// run once even if the view shows duplicates.
func (g *Gates) budgetHandler() loop.Handler {
	if !g.hasBudget() {
		return loop.Handler{}
	}
	var spent usage.Sums
	partlyKnown := 0 // runs that used more than their figures say
	ledger := usage.Ledger{Prices: g.Prices}
	add := func(runs []usage.PricedRun) {
		for _, r := range runs {
			if !r.Usage.SpentNothing || r.Usage.Incomplete {
				spent.Add(r)
			}
			if r.Tokens != nil && r.Usage.Incomplete {
				partlyKnown++
			}
		}
	}
	return loop.Handler{
		Run: func(r usage.PricedRun) error {
			add(ledger.Add(r.Run, nil))
			return nil
		},
		End: func() error {
			add(ledger.Flush())
			g.judgeSpending(&spent, spent.RunsWithoutUsage+partlyKnown)
			return nil
		},
	}
}

// judgeSpending compares the sums with the limits. unknown is the number of runs whose usage is
// wholly or partly unknown.
func (g *Gates) judgeSpending(s *usage.Sums, unknown int) {
	if g.MaxTokens.Known {
		flag := fmt.Sprint("--max-tokens ", g.MaxTokens.Value, ": ")
		switch {
		case s.Total != nil && s.Total.Cmp(big.NewInt(g.MaxTokens.Value)) > 0:
			g.fail(flag + display.Sum(s.Total) + " tokens were used")
		case unknown > 0:
			g.fail(flag + "the tokens of " + display.Count(unknown, "run") + " are unknown, in whole or in part")
		}
	}
	if g.MaxCost != nil {
		places, _ := g.MaxCost.FloatPrec()
		flag := "--max-cost " + g.MaxCost.FloatString(places) + ": "
		switch {
		case s.Cost != nil && s.Cost.Cmp(g.MaxCost) > 0:
			g.fail(flag + "the cost is " + display.Dollars(s.Cost.Exact()))
		case unknown > 0:
			g.fail(flag + "the cost of " + display.Count(unknown, "run") + " is unknown, in whole or in part")
		case s.RunsWithoutPrice > 0:
			g.fail(flag + "the cost of " + display.Count(s.RunsWithoutPrice, "run") + " is unknown for want of a price; see --prices")
		}
	}
}
