package usage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cstream/cstream/decode/scan"
)

const maxPricesFile = 1 << 20

// ReadPrices reads a JSON object that maps model names to dollars per million
// tokens:
//
//	{"Composer 2.5*": {"input": 0.5, "output": 2.5, "cache_read": 0.2, "cache_write": 0}}
//
// All four prices are required. Names match in any letter case, * matches
// anything, and the longest match wins. An error names the entry at fault.
func ReadPrices(r io.Reader) (Prices, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxPricesFile+1))
	if err != nil {
		return Prices{}, err
	}
	if len(data) > maxPricesFile {
		return Prices{}, errors.New("larger than the limit of 1 MiB")
	}
	var s scan.Scanner
	if s.Reset(data); s.Peek() != '{' {
		return Prices{}, errors.New(`want a JSON object, such as {"MODEL": {"input": 1, "output": 5, "cache_read": 0.1, "cache_write": 0}}`)
	}
	var p Prices
	place := "at its start"
	seen := map[string]bool{}
	for name := range s.Object() {
		if s.Err() != nil {
			break
		}
		e, err := readPrice(&s, name)
		if err == nil && seen[e.pattern] {
			err = errors.New("is there twice")
		}
		if err != nil {
			return Prices{}, fmt.Errorf("entry %q: %w", name, err)
		}
		p.entries, seen[e.pattern], place = append(p.entries, e), true, fmt.Sprintf("after entry %q", name)
	}
	if s.Err() != nil || !s.AtEnd() {
		return Prices{}, fmt.Errorf("not valid JSON %s; look for a comment, or a comma too many or too few", place)
	}
	slices.SortStableFunc(p.entries, func(a, b price) int { return specificity(b.pattern) - specificity(a.pattern) })
	return p, nil
}

func readPrice(s *scan.Scanner, name []byte) (price, error) {
	fields := []string{"input", "output", "cache_read", "cache_write"}
	var amounts [4]*big.Rat
	for field := range s.Object() {
		i, value := slices.Index(fields, string(field)), s.Raw()
		switch {
		case s.Err() != nil:
			return price{}, s.Err()
		case i < 0:
			return price{}, fmt.Errorf("unknown field %q; want %s", field, strings.Join(fields, ", "))
		case amounts[i] != nil:
			return price{}, fmt.Errorf("%q is there twice", field)
		}
		if amounts[i] = dollars(string(value)); amounts[i] == nil {
			return price{}, fmt.Errorf("%q must be a number of dollars, 0 or more, without quotes", field)
		}
	}
	if s.Err() != nil {
		return price{}, s.Err()
	}
	if i := slices.Index(amounts[:], nil); i >= 0 {
		return price{}, fmt.Errorf("lacks %q; all of %s are required", fields[i], strings.Join(fields, ", "))
	}
	pattern := string(bytes.ToLower(bytes.TrimSpace(name)))
	if pattern == "" {
		return price{}, errors.New("names no model")
	}
	return price{pattern, amounts[0], amounts[1], amounts[2], amounts[3]}, nil
}

// dollars returns the exact value of a JSON number, or nil if it is no price.
func dollars(number string) *big.Rat {
	// The float is only a check, which keeps out such as 1e999999.
	if f, err := strconv.ParseFloat(number, 64); err != nil || f < 0 || f > 1e12 {
		return nil
	}
	amount, ok := new(big.Rat).SetString(number)
	if !ok || amount.Denom().BitLen() > 128 {
		return nil
	}
	return amount
}
