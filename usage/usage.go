// Package usage adds up the tokens, time and cost of an agent's runs.
//
// To total some logs, pass the events from package dedup to [Ledger.Records], which yields one
// [PricedRun] for each run and leaves out duplicates. Then pass those runs to [Totals]. To price runs
// whose agent reports no cost, set the Ledger's Prices from [ReadPrices], or add the built-in list
// prices with [Prices.WithList]. To price a single run, call [Prices.Price].
//
// Sums are exact. An unknown cost or count of tokens is nil, not zero.
package usage

import (
	"cmp"
	"slices"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// Tokens are counts of tokens. Input does not include cached tokens.
type Tokens = wire.Tokens

// A PricedRun is a run with its tokens and their cost. It is safe to keep.
type PricedRun struct {
	*dedup.Run
	Tokens *Tokens            // nil if unknown
	Cost   *wire.Dollars      // nil if unknown
	Basis  Basis              // where Cost comes from; empty if Cost is nil
	Models []dedup.ModelUsage // the tokens and cost of each model

	Transcript *dedup.Transcript // nil unless the events came through dedup.Collect
}

// A Basis says where a cost comes from.
type Basis string

// The sources of a cost, in order of preference.
const (
	FromPrices Basis = "prices" // the prices that ReadPrices read
	FromAgent  Basis = "agent"  // the agent's own figure
	FromList   Basis = "list"   // the built-in list prices, wholly or in part, so the cost is an estimate
)

// IsPartial reports whether the run's tokens are known only in part, so that they and its cost are
// lower bounds.
func (r PricedRun) IsPartial() bool { return r.Tokens != nil && r.Usage.Incomplete }

// Price returns the tokens and cost of a run so far. If the prices from ReadPrices cover every model
// of the run, they give the cost. Otherwise, if the agent reports every model's cost, the agent's
// figures are used. Otherwise each model is priced separately, by the first of these that is known:
// the price from ReadPrices, the agent's figure, and the list price.
func (p Prices) Price(run *dedup.Run) PricedRun {
	used, basis := run.Usage, FromAgent
	lacksPrice := func(m dedup.ModelUsage) bool { return p.givenFor(run, m.Model) == nil }
	if slices.ContainsFunc(used.Models, func(m dedup.ModelUsage) bool { return m.Cost == nil }) || !slices.ContainsFunc(used.Models, lacksPrice) {
		used.Models, basis = slices.Clone(used.Models), FromPrices
		for i := range used.Models {
			m := &used.Models[i]
			if m.Cost = cmp.Or(p.givenFor(run, m.Model).cost(&m.Tokens), m.Cost); m.Cost == nil {
				m.Cost, basis = p.listed(m.Model).cost(&m.Tokens), FromList
			}
		}
	}
	r := PricedRun{Run: run, Tokens: used.Tokens(), Cost: used.Cost(), Models: used.Models}
	if r.Cost != nil {
		r.Basis = basis
	}
	return r
}

// CanPrice reports whether p has a price for a model of a run.
func (p Prices) CanPrice(run *dedup.Run, model string) bool {
	return cmp.Or(p.givenFor(run, model), p.listed(model)) != nil
}

// givenFor returns the price that the user gave for a model of a run, or nil.
func (p Prices) givenFor(run *dedup.Run, model string) *price {
	if found := p.given(model); found != nil || model != "" && !run.Agent.NamesNoModel {
		return found
	}
	return p.given(run.Agent.Name)
}
