// Package usage accounts for runs: their tokens, time and cost, one by one or
// in groups. Sums are exact, and what is unknown stays unknown.
package usage

import (
	"math/big"
	"slices"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// Tokens are counts of tokens. Input is net of cache.
type Tokens = wire.Tokens

// A Record is what one run used. It is safe to keep.
type Record struct {
	*dedup.Run
	Tokens *Tokens  // nil if unknown
	Cost   *big.Rat // in dollars; nil if unknown
	Models []Share  // the same, by model

	Transcript *dedup.Transcript // nil unless the events came through dedup.Collect
}

// A Share is what a run used of one model.
type Share struct {
	Model  string
	Tokens Tokens
	Cost   *big.Rat // nil if unknown
}

// Record returns what a run that has ended used. Its cost comes from p if that
// prices every model of the run, and otherwise from the agent, if that gives one.
func (p Prices) Record(run *dedup.Run) Record {
	r := Record{Run: run}
	if len(run.Usage.Models) == 0 {
		return r
	}
	r.Tokens, r.Models = new(Tokens), make([]Share, len(run.Usage.Models))
	for i, m := range run.Usage.Models {
		name := m.Model
		if run.Agent.NamesNoModel {
			name = run.Agent.Name
		}
		r.Models[i] = Share{m.Model, m.Tokens, p.Cost(name, &m.Tokens)}
		*r.Tokens = r.Tokens.Plus(m.Tokens)
	}
	unpriced := func(s Share) bool { return s.Cost == nil }
	if slices.ContainsFunc(r.Models, unpriced) {
		for i, m := range run.Usage.Models {
			r.Models[i].Cost = nil
			if m.Cost.Known {
				r.Models[i].Cost = big.NewRat(m.Cost.Value, 1e9)
			}
		}
	}
	if !slices.ContainsFunc(r.Models, unpriced) {
		for _, share := range r.Models {
			addCost(&r.Cost, share.Cost)
		}
	}
	return r
}
