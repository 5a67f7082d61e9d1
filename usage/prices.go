package usage

import (
	"math/big"
	"strings"

	"github.com/cstream/cstream/decode/wire"
)

// Prices are what models cost. The zero value prices nothing.
type Prices struct {
	entries []price // the best match first
}

type price struct {
	pattern                              string   // in lower case
	input, output, cacheRead, cacheWrite *big.Rat // dollars per million tokens
}

// Cost returns what tokens cost on a model. It returns nil if the
// tokens, the model or its price is unknown.
func (p Prices) Cost(model string, t *Tokens) *wire.Dollars {
	if t == nil || model == "" {
		return nil
	}
	for _, e := range p.entries {
		if matches(e.pattern, strings.ToLower(model)) {
			cost := costOf(t.Input, e.input)
			cost.Add(cost, costOf(t.Output, e.output))
			cost.Add(cost, costOf(t.CacheRead, e.cacheRead))
			return &wire.Dollars{Rat: *cost.Add(cost, costOf(t.CacheWrite, e.cacheWrite))}
		}
	}
	return nil
}

func costOf(tokens int64, perMillion *big.Rat) *big.Rat {
	millions := big.NewRat(tokens, 1_000_000)
	return millions.Mul(millions, perMillion)
}

// matches reports whether name fits a pattern in which only * is special.
// Model names hold brackets and slashes, which path.Match would take as syntax.
func matches(pattern, name string) bool {
	head, pattern, wild := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, head)
	if !wild || !ok {
		return ok && name == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
		if !ok {
			return false
		}
		pattern = rest
	}
}

// specificity ranks a pattern by its number of literal characters. In a tie, an exact name ranks
// above a pattern with a wildcard.
func specificity(pattern string) int {
	stars := strings.Count(pattern, "*")
	return 2*(len(pattern)-stars) - min(stars, 1)
}
