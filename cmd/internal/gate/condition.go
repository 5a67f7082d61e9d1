package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/fields"
)

// A Condition is a jq expression over a record.
type Condition struct {
	Text  string
	Query *filter.Query
}

// Check catches mistakes that would make a condition give the same answer for every record. It
// refuses a field that is not among fields, and a comparison of .tool with an agent's own name for
// a tool.
func (c Condition) Check(fields []string) error {
	read, _ := c.Query.Fields()
	for _, field := range slices.Sorted(maps.Keys(read)) {
		if !slices.Contains(fields, field) {
			return fmt.Errorf("the record has no field %q; it has %s", field, strings.Join(fields, ", "))
		}
	}
	for _, tool := range read["tool"] {
		for _, agent := range decode.Agents() {
			if name := agent.Format.RenameTool(tool); name != "" && name != tool {
				return fmt.Errorf(".tool is never %q: that is %s's own name for the tool that cstream calls %q", tool, agent.Title, name)
			}
		}
	}
	return nil
}

// fieldsReadBy returns the fields of a call that any of the conditions may read.
func fieldsReadBy(conditions []Condition) fields.Table[*dedup.Call] {
	return slices.DeleteFunc(slices.Clone(records.FullCalls), func(f fields.Field[*dedup.Call]) bool {
		return !slices.ContainsFunc(conditions, func(c Condition) bool {
			read, areAll := c.Query.Fields()
			_, reads := read[f.Name]
			return reads || !areAll
		})
	})
}
