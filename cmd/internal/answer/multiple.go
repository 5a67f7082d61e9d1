package answer

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// A multiple is one multipleOf of a schema. The library divides in binary floating point, in which
// 19.99 is no multiple of 0.01. So the keyword is rewritten as "one of these numbers, or else a
// multiple", and each answer's exact multiples are listed before that answer is validated.
type multiple struct {
	of    *big.Rat
	exact *jsonschema.Schema // its Enum is the list
}

func makeMultiplesExact(root *jsonschema.Schema) (multiples []*multiple) {
	for _, s := range allParts(root) {
		if s.MultipleOf != nil && *s.MultipleOf > 0 {
			m := &multiple{decimal(*s.MultipleOf), new(jsonschema.Schema)}
			s.AllOf = append(s.AllOf, &jsonschema.Schema{If: m.exact, Else: &jsonschema.Schema{MultipleOf: s.MultipleOf}})
			s.MultipleOf, multiples = nil, append(multiples, m)
		}
	}
	return multiples
}

// decimal returns the shortest decimal number that rounds to f.
func decimal(f float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64)) // JSON has only finite numbers
	return r
}

// admit lists the exact multiples among the numbers of a valid JSON value.
func (m *multiple) admit(value []byte) {
	m.exact.Enum = []any{}
	seen, tokens := map[float64]bool{}, json.NewDecoder(bytes.NewReader(value))
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		if n, isNumber := token.(float64); isNumber && !seen[n] && new(big.Rat).Quo(decimal(n), m.of).IsInt() {
			seen[n], m.exact.Enum = true, append(m.exact.Enum, n)
		}
	}
}
