package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/fields"
)

// A Condition is a jq expression over a record.
type Condition struct {
	Text  string
	Query *filter.Query
}

// CheckCondition catches mistakes that would make a condition give the same answer for every
// record. It refuses a field that the record lacks, and a comparison with a value that cannot occur.
func CheckCondition[T any](c Condition, record fields.Table[T]) error {
	read, _ := c.Query.Fields()
	for _, name := range slices.Sorted(maps.Keys(read)) {
		if !record.Has(name) {
			return fmt.Errorf("the record has no field %q; it has %s", name, strings.Join(record.Names(), ", "))
		}
		check := record.Pick(name)[0].CheckText
		if name == "tool" {
			check = func(tool string) error { return checkTool(tool, read[name]) }
		}
		for _, text := range read[name] {
			if err := check(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// commonTools are the tool names that cstream uses for every agent. Cursor's CLI uses these names itself.
var commonTools = []string{
	wire.ShellTool, wire.ReadTool, wire.EditTool, wire.DeleteTool, "grep", "glob", "ls", wire.TaskTool, wire.TodoTool,
	"webFetch", "webSearch", "askQuestion", "mcp", dedup.ChangeTool,
}

// checkTool returns an error if a condition compares .tool with a name that can never match. That is
// either an agent's own name for a tool that cstream renames, or a common name in the wrong letter case.
// Any other name is accepted. all holds every name that the condition compares .tool with.
func checkTool(tool string, all []string) error {
	// Some builds of Cursor's CLI have a tool named write, but other writes are named edit. So "write"
	// is accepted if the condition tests for "edit" too.
	if slices.Contains(commonTools, tool) || tool == "write" && slices.Contains(all, wire.EditTool) {
		return nil
	}
	meant, whose := "", ""
	for _, agent := range decode.Agents() {
		if name := agent.Format.RenameTool(tool); name != "" && meant == "" {
			meant, whose = name, agent.Title+"'s "
		}
	}
	for _, name := range commonTools {
		if meant == "" && strings.EqualFold(name, tool) {
			meant = name
		}
	}
	if meant == "" {
		return nil
	}
	return fmt.Errorf(".tool is never %q: cstream calls %stool %q; the common names are %s", tool, cmp.Or(whose, "that "), meant, strings.Join(commonTools, ", "))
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
