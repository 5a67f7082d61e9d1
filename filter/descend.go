package filter

import (
	"maps"
	"slices"

	"github.com/itchyny/gojq"
)

// descend is jq's .., for which gojq raises and catches an error at every scalar.
func descend(value any, _ []any) gojq.Iter { return &descent{value} }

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
		for _, key := range slices.Sorted(maps.Keys(value)) {
			*d = append(*d, value[key])
		}
	}
	slices.Reverse((*d)[last:])
	return value, true
}
