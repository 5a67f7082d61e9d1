// Package agents lists the agents that cstream supports, and passes each line of a stream to the
// dialect of the agent that printed it.
package agents

import (
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/internal/dialect/claude"
	"github.com/cstream/cstream/decode/internal/dialect/codex"
	"github.com/cstream/cstream/decode/internal/dialect/cursor"
	"github.com/cstream/cstream/decode/internal/dialect/opencode"
	"github.com/cstream/cstream/decode/internal/dialect/pi"
	"github.com/cstream/cstream/decode/wire"
)

// All lists the supported agents, with the default agent first. To support another agent, add an
// entry here.
var All = []Entry{
	entryOf(cursor.Dialect{}),
	entryOf(claude.Dialect{}),
	entryOf(codex.Dialect{}),
	entryOf(pi.Dialect{}),
	entryOf(opencode.Dialect{}),
}

// An Entry pairs an agent with its dialect. The agent's events carry this same Agent pointer.
type Entry struct {
	*wire.Agent
	Dialect dialect.Dialect
}

func entryOf(d dialect.Dialect) Entry {
	agent := d.Agent()
	agent.Format = d
	return Entry{&agent, d}
}

// agentNamed returns the agent with the given name, or nil if there is none.
func agentNamed(name string) *wire.Agent {
	for _, entry := range All {
		if entry.Name == name {
			return entry.Agent
		}
	}
	return nil
}
