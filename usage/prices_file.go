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

	"github.com/cstream/cstream/internal/rawjson"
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
	entries, err := parseObject(data)
	if err != nil {
		return Prices{}, err
	}
	var p Prices
	seen := map[string]bool{}
	for name, fields := range entries.Members() {
		e, err := readPrice(string(name), fields)
		if err != nil {
			return Prices{}, fmt.Errorf("entry %q: %w", name, err)
		}
		if seen[e.pattern] {
			return Prices{}, fmt.Errorf("entry %q appears twice", name)
		}
		seen[e.pattern] = true
		p.entries = append(p.entries, e)
	}
	slices.SortStableFunc(p.entries, func(a, b *price) int { return specificity(b.pattern) - specificity(a.pattern) })
	return p, nil
}

func readPrice(model string, fields rawjson.Value) (*price, error) {
	pattern := strings.ToLower(strings.TrimSpace(model))
	if pattern == "" {
		return nil, errors.New("names no model")
	}
	if !fields.IsObject() {
		return nil, fmt.Errorf("want an object with %s", strings.Join(priceFields, ", "))
	}
	amounts := make([]*big.Rat, len(priceFields))
	for name, amount := range fields.Members() {
		i := slices.Index(priceFields, string(name))
		if i < 0 {
			return nil, fmt.Errorf("unknown field %q; want %s", name, strings.Join(priceFields, ", "))
		}
		if amounts[i] != nil {
			return nil, fmt.Errorf("%q appears twice", name)
		}
		amounts[i] = dollars(string(amount.JSON()))
		if amounts[i] == nil {
			return nil, fmt.Errorf("%q must be a number of dollars, 0 or more, without quotes", name)
		}
	}
	missing := slices.Index(amounts, nil)
	if missing >= 0 {
		return nil, fmt.Errorf("lacks %q; all of %s are required", priceFields[missing], strings.Join(priceFields, ", "))
	}
	return newPrice(pattern, amounts...), nil
}

// parseObject returns a JSON object with its members as they are written. Decoding
// into a map or a struct would hide their order, duplicates or letter case.
func parseObject(data []byte) (rawjson.Value, error) {
	if !bytes.HasPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte("{")) {
		return rawjson.Value{}, errors.New(`want a JSON object, such as {"MODEL": {"input": 1, "output": 5, "cache_read": 0.1, "cache_write": 0}}`)
	}
	// Unmarshal is used only to validate the text, since its error gives the offset of the mistake.
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax) {
		line := 1 + bytes.Count(data[:syntax.Offset-1], []byte("\n"))
		return rawjson.Value{}, fmt.Errorf("line %d: not valid JSON; look for a comment, or an extra or missing comma", line)
	}
	return new(rawjson.Tree).Parse(bytes.Map(func(r rune) rune { return r }, data)), nil // Map writes U+FFFD for bad bytes
}

// dollars returns the exact value of a JSON number, or nil if it is not a valid price.
func dollars(number string) *big.Rat {
	// The float is only a range check, which rejects numbers such as 1e999999.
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
