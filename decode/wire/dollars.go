package wire

import "math/big"

// Dollars is an exact amount of money. A nil *Dollars is unknown.
type Dollars struct{ big.Rat }

// Exact returns the amount as a number, or nil if it is unknown.
func (d *Dollars) Exact() *big.Rat {
	if d == nil {
		return nil
	}
	return &d.Rat
}

// Plus returns the sum of two amounts. If one amount is unknown, it returns the other.
func (d *Dollars) Plus(more *Dollars) *Dollars {
	switch {
	case d == nil:
		return more
	case more == nil:
		return d
	}
	sum := new(Dollars)
	sum.Add(&d.Rat, &more.Rat)
	return sum
}

// String returns the amount with all its digits, as "$0.01414", or "unknown".
func (d *Dollars) String() string {
	if d == nil {
		return "unknown"
	}
	return "$" + d.decimal()
}

// MarshalJSON returns the amount as a number, or null.
func (d *Dollars) MarshalJSON() ([]byte, error) {
	if d == nil {
		return []byte("null"), nil
	}
	return []byte(d.decimal()), nil
}

func (d *Dollars) decimal() string {
	places, _ := d.FloatPrec() // prices are decimals, so this is exact
	return d.FloatString(places)
}
