package filter

import (
	"maps"
	"slices"

	"github.com/itchyny/gojq"
)

// descend is jq's .., for which gojq raises and catches an error at every scalar.
func descend(value any, _ []any) gojq.Iter {
	stack := append(make(descent, 0, 16), value)
	return &stack
}

// A descent is a stack of the values that are still to come.
type descent []any

func (d *descent) Next() (any, bool) {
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
		var room [16]string
		keys := slices.AppendSeq(room[:0], maps.Keys(value))
		slices.Sort(keys)
		for _, key := range keys {
			*d = append(*d, value[key])
		}
	}
	slices.Reverse((*d)[last:])
	return value, true
}
