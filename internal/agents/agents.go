// Package agents lists the agents whose streams are read, and gives each line to
// the one that it is from.
package agents

import (
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/dialect/claude"
	"github.com/cstream/cstream/internal/dialect/codex"
	"github.com/cstream/cstream/internal/dialect/cursor"
)

// All has the default first. Another agent is one more entry.
var All = []*dialect.Dialect{cursor.Dialect, claude.Dialect, codex.Dialect}

// Of returns an agent's dialect, or nil if it has none.
func Of(agent *wire.Agent) *dialect.Dialect {
	for _, d := range All {
		if agent == &d.Agent {
			return d
		}
	}
	return nil
}

// named returns nil if no agent has the name.
func named(name string) *wire.Agent {
	for _, d := range All {
		if d.Name == name {
			return &d.Agent
		}
	}
	return nil
}

// Titles returns what people call the agents, as in "A, B or C".
func Titles() string {
	var titles []string
	for _, d := range All {
		titles = append(titles, d.Title)
	}
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " or " + titles[last]
}
