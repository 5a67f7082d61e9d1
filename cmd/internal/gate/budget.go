package gate

import (
	"fmt"
	"iter"
	"math/big"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/usage"
)

// A Budget limits the sum of all the runs.
type Budget struct {
	MaxTokens wire.Maybe[int64]
	MaxCost   *big.Rat // nil is no limit
	Prices    usage.Prices
}

func (b *Budget) hasBudget() bool { return b.MaxTokens.Known || b.MaxCost != nil }

type spending struct {
	usage.Sums
	partlyKnown int // runs that used more than their figures say
}

// budgetHandler adds up the runs, each of them once, whatever the view does with copies.
func (g *Gates) budgetHandler() loop.Handler {
	if !g.hasBudget() {
		return loop.Handler{}
	}
	ends := loop.NewFeed(func(ends iter.Seq[*dedup.Event]) error {
		var spent spending
		ledger := usage.Ledger{Prices: g.Prices}
		for r := range ledger.Records(ends) {
			spent.Add(r)
			if r.Tokens != nil && r.Usage.Incomplete {
				spent.partlyKnown++
			}
		}
		g.judgeSpending(&spent)
		return nil
	})
	return loop.Handler{
		Needs: loop.Needs{Parts: loop.Prompts}, // one may tell a run from its copy
		Start: ends.Start,
		Run:   func(r usage.Record) error { return ends.Add(&dedup.Event{Kind: dedup.RunEnded, Run: r.Run}) },
		End:   ends.End,
	}
}

func (g *Gates) judgeSpending(s *spending) {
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
