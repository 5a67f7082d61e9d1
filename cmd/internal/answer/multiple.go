package answer

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// A multiple makes one multipleOf keyword exact. The jsonschema library divides in binary floating
// point, and so finds that 19.99 is not a multiple of 0.01. The keyword is therefore rewritten to mean
// "a number in this list, or else a multiple". Before an answer is validated, admit fills the list with
// the answer's numbers that are exact multiples.
type multiple struct {
	of    *big.Rat
	exact *jsonschema.Schema // its Enum is the list of exact multiples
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

// admit sets the list to the numbers in value that are exact multiples of m.of. value must be valid JSON.
func (m *multiple) admit(value []byte) {
	m.exact.Enum = []any{}
	seen, tokens := map[float64]bool{}, json.NewDecoder(bytes.NewReader(value))
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		if n, isNumber := token.(float64); isNumber && !seen[n] && new(big.Rat).Quo(decimal(n), m.of).IsInt() {
			seen[n], m.exact.Enum = true, append(m.exact.Enum, n)
		}
	}
}
