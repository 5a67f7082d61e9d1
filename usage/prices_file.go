package usage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxPricesFile = 1 << 20

var priceFields = []string{"input", "output", "cache_read", "cache_write"}

// ReadPrices reads a JSON object that maps model names to dollars per million
// tokens:
//
//	{"Composer 2.5*": {"input": 0.5, "output": 2.5, "cache_read": 0.2, "cache_write": 0}}
//
// All four prices are required. Names match in any letter case, * matches
// anything, and the longest match wins. An error names the entry or line at fault.
func ReadPrices(r io.Reader) (Prices, error) {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxPricesFile+1))
	if err != nil {
		return Prices{}, err
	}
	if len(data) > maxPricesFile {
		return Prices{}, errors.New("larger than the limit of 1 MiB")
	}
	entries, err := members(data)
	if err != nil {
		return Prices{}, err
	}
	var p Prices
	seen := map[string]bool{}
	for _, entry := range entries {
		e, err := readPrice(entry)
		if err != nil {
			return Prices{}, fmt.Errorf("entry %q: %w", entry.name, err)
		}
		if seen[e.pattern] {
			return Prices{}, fmt.Errorf("entry %q: is there twice", entry.name)
		}
		seen[e.pattern] = true
		p.entries = append(p.entries, e)
	}
	slices.SortStableFunc(p.entries, func(a, b price) int { return specificity(b.pattern) - specificity(a.pattern) })
	return p, nil
}

func readPrice(entry member) (price, error) {
	pattern := strings.ToLower(strings.TrimSpace(entry.name))
	if pattern == "" {
		return price{}, errors.New("names no model")
	}
	fields, err := members(entry.value)
	if err != nil {
		return price{}, fmt.Errorf("want an object with %s", strings.Join(priceFields, ", "))
	}
	amounts := make([]*big.Rat, len(priceFields))
	for _, field := range fields {
		i := slices.Index(priceFields, field.name)
		if i < 0 {
			return price{}, fmt.Errorf("unknown field %q; want %s", field.name, strings.Join(priceFields, ", "))
		}
		if amounts[i] != nil {
			return price{}, fmt.Errorf("%q is there twice", field.name)
		}
		amounts[i] = dollars(string(field.value))
		if amounts[i] == nil {
			return price{}, fmt.Errorf("%q must be a number of dollars, 0 or more, without quotes", field.name)
		}
	}
	missing := slices.Index(amounts, nil)
	if missing >= 0 {
		return price{}, fmt.Errorf("lacks %q; all of %s are required", priceFields[missing], strings.Join(priceFields, ", "))
	}
	return price{pattern, amounts[0], amounts[1], amounts[2], amounts[3]}, nil
}

// A member is a name and its value in a JSON object.
type member struct {
	name  string
	value json.RawMessage
}

// members returns the members of a JSON object as they are written. Decoding
// into a map or a struct would hide their order, duplicates or letter case.
func members(data []byte) ([]member, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	first, err := decoder.Token()
	if err != nil || first != json.Delim('{') {
		return nil, errors.New(`want a JSON object, such as {"MODEL": {"input": 1, "output": 5, "cache_read": 0.1, "cache_write": 0}}`)
	}
	// Unmarshal checks the whole text, and says where in it the fault is.
	var syntax *json.SyntaxError
	err = json.Unmarshal(data, new(json.RawMessage))
	if errors.As(err, &syntax) {
		line := 1 + bytes.Count(data[:syntax.Offset-1], []byte("\n"))
		return nil, fmt.Errorf("line %d: not valid JSON; look for a comment, or a comma too many or too few", line)
	}
	var all []member
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		m := member{name: fmt.Sprint(name)}
		if err := decoder.Decode(&m.value); err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return all, nil
}

// dollars returns the exact value of a JSON number, or nil if it is no price.
func dollars(number string) *big.Rat {
	// The float is only a check, which keeps out such as 1e999999.
	f, err := strconv.ParseFloat(number, 64)
	if err != nil || f < 0 || f > 1e12 {
		return nil
	}
	amount, ok := new(big.Rat).SetString(number)
	if !ok || amount.Denom().BitLen() > 128 {
		return nil
	}
	return amount
}
