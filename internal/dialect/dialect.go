// Package dialect is the seam between the agents' streams and the rest of cstream.
// It says what it takes to turn one agent's lines into the events of package wire.
package dialect

import (
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A Dialect is all that cstream knows of how to read and start one agent. The views see
// only the events that it makes.
type Dialect struct {
	wire.Agent
	// Opening is how the first line of a run begins, by which it is found behind
	// the torn end of another log.
	Opening string

	// Owns reports whether a line is this agent's, judging by that line alone.
	Owns func(Line) bool
	// Parse adds the events of a line to a Batch. It keeps no state, so blocks of
	// lines can be parsed side by side. It may return wire.ErrShape.
	Parse func(Line, *Batch) error
	// NewTracker, if set, starts what does need state.
	NewTracker func() Tracker
	// Inspect reads the large parts of a call from what Parse kept of it.
	Inspect func(Evidence) wire.Contents

	// Renames returns cstream's name for a tool, given the agent's own, or "" if it has none.
	Renames func(tool string) string

	// AppendMessage writes a whole message as a line of the agent's own, for text
	// that came only in Partial lines. AppendThinking, if set, does the same for
	// a piece of a thought.
	AppendMessage, AppendThinking func(dst []byte, s Speech) []byte
	// WithoutThinking returns what is left of a line that HasThinking, or nil.
	WithoutThinking func(line []byte) []byte

	Launch Launch
}

// A Line is one JSON object of a stream.
type Line struct {
	rawjson.Value
	Type      []byte
	SessionID rawjson.Value // as most agents name it
}

// A Tracker sees its dialect's events in order, across all inputs, and those of
// no dialect. It changes those whose meaning depends on earlier ones.
type Tracker interface{ Track(*wire.Event) }

// Evidence is what a Call kept for Dialect.Inspect.
type Evidence struct {
	ID, Tool     string
	Prior        wire.Maybe[string] // its file, as the run's earlier calls left it
	Args, Result rawjson.Value      // Result is the call's Evidence, if it had any
}

// Speech is some text of a run, to be written as a line of its stream.
type Speech struct {
	SessionID string
	Text      []byte
	Time      time.Time
	MessageID []byte
}

// Launch says how an agent is found and started.
type Launch struct {
	Programs []string // its names, in order of preference
	// Folders are where it installs itself, with $HOME or $LOCALAPPDATA to expand.
	Folders []string
	// Args returns the user's arguments, with all that they lack for printing the
	// stream. With prompted, it is to read its prompt from stdin. An error never
	// repeats an argument, which may hold a key.
	Args func(args []string, prompted bool) ([]string, error)
	// Settings, if set, reads what the arguments say of the run.
	Settings func(args []string) Settings
	// SchemaFlag, if set, takes the JSON Schema of an object that the answer is to be.
	SchemaFlag string
	Hint       string // what to check if it prints nothing
}

// Settings are what an agent's arguments say of its run. What they do not say is empty.
type Settings struct {
	Dir, Model string
	ReadsStdin bool   // it takes another turn for each message on its stdin
	ForkOf     string // the session that it goes on from under a new id, or "unknown"
}
