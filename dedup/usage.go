package dedup

import (
	"encoding/json"
	"slices"

	"github.com/cstream/cstream/decode/wire"
)

// Usage is what a run used, as far as its stream says.
type Usage struct {
	Models       []ModelUsage // empty if the usage is unknown
	Pending      []ModelUsage // usage reported since the last result; added to Models when the run is concluded
	Incomplete   bool         // the run used more than Models shows
	SpentNothing bool         // Models is empty because the model never ran
	Malformed    bool         // a usage block could not be read

	Block    json.RawMessage // the last usage block, as JSON
	Reported wire.Tokens     // the counters in Block, which may be running totals
}

// A ModelUsage is the tokens and cost of one model in a run.
type ModelUsage struct {
	Model string
	wire.Tokens
	Cost *wire.Dollars // nil if unknown
}

// Tokens returns the sum over the models, or nil if that is unknown.
func (u Usage) Tokens() *wire.Tokens {
	if len(u.Models) == 0 {
		return nil
	}
	var sum wire.Tokens
	for _, m := range u.Models {
		sum = sum.Plus(m.Tokens)
	}
	return &sum
}

// Cost returns the sum over the models, or nil if any model's cost is unknown. Claude Code, pi and
// OpenCode report what a run cost; Cursor's CLI and Codex do not. Package usage computes the cost for
// any agent, from a list of prices.
func (u Usage) Cost() (sum *wire.Dollars) {
	for _, m := range u.Models {
		if m.Cost == nil {
			return nil
		}
		sum = sum.Plus(m.Cost)
	}
	return sum
}

// SoFar returns a copy of u with Pending added to Models. If anything was pending, the copy is marked
// Incomplete.
func (u Usage) SoFar() Usage {
	if u.Pending != nil {
		u.Models, u.Incomplete, u.SpentNothing = slices.Clone(u.Models), true, false
	}
	for _, m := range u.Pending {
		u.Models = addModel(u.Models, m)
	}
	u.Pending = nil
	return u
}

// addShare adds a share to a list. model is the run's own model.
func addShare(list []ModelUsage, share wire.Share, model string) []ModelUsage {
	if len(share.Model) > 0 && string(share.Model) != model {
		model = string(share.Model)
	}
	m := ModelUsage{Model: model, Tokens: share.Tokens}
	if share.Cost.Known {
		m.Cost = new(wire.Dollars)
		m.Cost.SetFrac64(share.Cost.Value, 1e9)
	}
	return addModel(list, m)
}

func addModel(list []ModelUsage, more ModelUsage) []ModelUsage {
	i := slices.IndexFunc(list, func(m ModelUsage) bool { return m.Model == more.Model })
	if i < 0 {
		return append(list, more)
	}
	m := &list[i]
	m.Tokens = m.Plus(more.Tokens)
	if m.Cost != nil && more.Cost != nil {
		m.Cost = m.Cost.Plus(more.Cost)
	} else {
		m.Cost = nil
	}
	return list
}
