// Package usage accounts for runs: their tokens, time and cost, one by one or
// added up. Sums are exact, and what is unknown stays unknown.
package usage

import (
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// Tokens are counts of tokens. Input is net of cache.
type Tokens = wire.Tokens

// A PricedRun is what one run used. It is safe to keep.
type PricedRun struct {
	*dedup.Run
	Tokens *Tokens            // nil if unknown
	Cost   *wire.Dollars      // nil if unknown
	Models []dedup.ModelUsage // the tokens and cost of each model

	Transcript *dedup.Transcript // nil unless the events came through dedup.Collect
}

// Price returns the tokens and cost of a run that has ended. The cost comes from p if p has a price
// for every model of the run. Otherwise it is the cost that the agent reported, if any.
func (p Prices) Price(run *dedup.Run) PricedRun {
	used := p.reprice(run)
	return PricedRun{Run: run, Tokens: used.Tokens(), Cost: used.Cost(), Models: used.Models}
}

func (p Prices) reprice(run *dedup.Run) dedup.Usage {
	var priced dedup.Usage
	for _, m := range run.Usage.Models {
		m.Cost = p.Cost(m.Model, &m.Tokens)
		if m.Cost == nil && run.Agent.NamesNoModel {
			m.Cost = p.Cost(run.Agent.Name, &m.Tokens)
		}
		if m.Cost == nil {
			return run.Usage
		}
		priced.Models = append(priced.Models, m)
	}
	return priced
}
