// Package agents lists the agents whose streams are read, and gives each line to
// the dialect of its agent.
package agents

import (
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/internal/dialect/claude"
	"github.com/cstream/cstream/decode/internal/dialect/codex"
	"github.com/cstream/cstream/decode/internal/dialect/cursor"
	"github.com/cstream/cstream/decode/wire"
)

// All has the default agent first. Another agent is one more entry.
var All = []Entry{
	entryOf(cursor.Dialect{}),
	entryOf(claude.Dialect{}),
	entryOf(codex.Dialect{}),
}

// An Entry is an agent with its dialect. Events point to its Agent.
type Entry struct {
	*wire.Agent
	Dialect dialect.Dialect
}

func entryOf(d dialect.Dialect) Entry {
	agent := d.Agent()
	agent.Format = d
	return Entry{&agent, d}
}

// named returns nil if no agent has the name.
func named(name string) *wire.Agent {
	for _, entry := range All {
		if entry.Name == name {
			return entry.Agent
		}
	}
	return nil
}
