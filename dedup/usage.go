package dedup

import (
	"encoding/json"

	"github.com/cstream/cstream/decode/wire"
)

// Usage is what a run's results say that it used.
type Usage struct {
	Models       []ModelUsage // empty if the usage is unknown
	Incomplete   bool         // the run used more than Models shows
	SpentNothing bool         // Models is empty because the model never ran
	Malformed    bool         // a usage block could not be read

	Block    json.RawMessage // the last usage block, as JSON
	Reported wire.Tokens     // the counters in Block, which may be running totals
}

// A ModelUsage is what a run used of one model.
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

// Cost returns the sum over the models, or nil if any model's cost is unknown. Only Claude Code
// reports what a run cost. Package usage computes the cost for any agent, from a list of prices.
func (u Usage) Cost() (sum *wire.Dollars) {
	for _, m := range u.Models {
		if m.Cost == nil {
			return nil
		}
		sum = sum.Plus(m.Cost)
	}
	return sum
}
