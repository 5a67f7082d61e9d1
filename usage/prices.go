package usage

import (
	"cmp"
	"math/big"
	"strings"
	"sync"

	"github.com/cstream/cstream/decode/wire"
)

// Prices holds the price of each model's tokens. The zero value has no prices.
type Prices struct {
	entries []*price  // the best match first
	list    *sync.Map // the list price of each name that was looked up; nil without WithList
}

// A price gives the dollars per token of input, output, cache reads and cache writes. They are
// fractions with one denominator, so that a cost takes a single division.
type price struct {
	pattern     string // in lower case
	numerators  [4]big.Int
	denominator big.Int
}

// newPrice takes the four amounts in dollars per million tokens.
func newPrice(pattern string, amounts ...*big.Rat) *price {
	p, common := &price{pattern: pattern}, big.NewInt(1)
	for _, amount := range amounts {
		shared := new(big.Int).GCD(nil, nil, common, amount.Denom())
		common.Mul(common, shared.Quo(amount.Denom(), shared))
	}
	for i, amount := range amounts {
		p.numerators[i].Quo(common, amount.Denom()).Mul(&p.numerators[i], amount.Num())
	}
	p.denominator.Mul(common, big.NewInt(1_000_000))
	return p
}

// cost returns nil if p is nil.
func (p *price) cost(t *Tokens) *wire.Dollars {
	if p == nil {
		return nil
	}
	var sum, count, part big.Int
	for i, tokens := range [...]int64{t.Input, t.Output, t.CacheRead, t.CacheWrite} {
		sum.Add(&sum, part.Mul(count.SetInt64(tokens), &p.numerators[i]))
	}
	cost := new(wire.Dollars)
	cost.SetFrac(&sum, &p.denominator)
	return cost
}

// Cost returns what tokens cost on a model. It returns nil if the tokens, the model or its price is
// unknown.
func (p Prices) Cost(model string, t *Tokens) *wire.Dollars {
	if t == nil {
		return nil
	}
	return cmp.Or(p.given(model), p.listed(model)).cost(t)
}

// given returns the price that the user gave for a model, or nil.
func (p Prices) given(model string) *price {
	for _, e := range p.entries {
		if model != "" && matches(e.pattern, strings.ToLower(model)) {
			return e
		}
	}
	return nil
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
