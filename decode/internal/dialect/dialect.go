// Package dialect says what it takes to turn one agent's lines into the events of package
// wire. Each agent has a package below this one, and the rest of cstream sees only its events.
package dialect

import (
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A Dialect is all that cstream must know to read and start one agent.
type Dialect interface {
	// Agent describes the agent. Its Format is left for package agents to set.
	Agent() wire.Agent
	wire.Format

	// Owns reports whether a line is this agent's, judging by that line alone.
	Owns(Line) bool
	// Parse adds the events of a line to a Batch. It keeps no state, so that blocks of
	// lines can be parsed in parallel. It may return wire.ErrShape.
	Parse(Line, *Batch) error
	// Opening returns how the first line of a run begins. By that, a run is found behind
	// the truncated last line of another log.
	Opening() string

	// Args returns the user's arguments, with all that they lack for printing the stream. If
	// prompted, the agent is to read its prompt from stdin. An error never repeats an
	// argument, which may hold a key.
	Args(args []string, prompted bool) ([]string, error)
	// Settings reads what the arguments say of the run.
	Settings(args []string) Settings
}

// Tracked is a Dialect in which the meaning of some lines depends on earlier lines.
type Tracked interface{ NewTracker() Tracker }

// A Tracker sees its dialect's events in order, across all inputs, and the events of
// no dialect. It changes the events whose meaning depends on earlier ones.
type Tracker interface{ Track(*wire.Event) }

// A Line is one JSON object of a stream.
type Line struct {
	rawjson.Value
	Type      []byte
	SessionID rawjson.Value // as most agents name it
}

// Evidence is a wire.Evidence whose JSON has been parsed.
type Evidence struct {
	ID, Tool     string
	Prior        wire.Maybe[string]
	Args, Result rawjson.Value
}

// ParseEvidence is the first step of a dialect's Inspect.
func ParseEvidence(e wire.Evidence) Evidence {
	var args, result rawjson.Tree
	return Evidence{e.ID, e.Tool, e.Prior, args.Parse(e.Args), result.Parse(e.Result)}
}

// Settings are what an agent's arguments say of its run. What they do not say is empty.
type Settings struct {
	Dir, Model string
	ReadsStdin bool   // it takes another turn for each message on its stdin
	ForkOf     string // the session that it continues under a new id, or "unknown"
}
