package filter

import (
	"maps"
	"slices"

	"github.com/itchyny/gojq"
)

// descend implements jq's .. operator. It is faster than gojq's version, which raises and
// catches an error at every scalar.
func descend(value any, _ []any) gojq.Iter {
	stack := append(make(descendIter, 0, 16), value)
	return &stack
}

// A descendIter is a stack of the values that descend has yet to yield.
type descendIter []any

func (d *descendIter) Next() (any, bool) {
	if len(*d) == 0 {
		return nil, false
	}
	last := len(*d) - 1
	value := (*d)[last]
	*d = (*d)[:last]
	switch value := value.(type) {
	case []any:
		*d = append(*d, value...)
	case map[string]any:
		var buf [16]string
		keys := slices.AppendSeq(buf[:0], maps.Keys(value))
		slices.Sort(keys)
		for _, key := range keys {
			*d = append(*d, value[key])
		}
	}
	slices.Reverse((*d)[last:])
	return value, true
}
