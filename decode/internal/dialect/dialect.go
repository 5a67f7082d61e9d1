// Package dialect defines the interface that turns one agent's lines into the events of package
// wire, and has helpers for implementing it. Each agent's implementation is a subpackage. The
// rest of cstream sees only the events.
package dialect

import (
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A Dialect is everything that cstream needs to start one agent and read its stream.
type Dialect interface {
	// Agent describes the agent. It leaves the Format field for package agents to set.
	Agent() wire.Agent
	wire.Format

	// Owns reports whether this agent printed a line, judging by that line alone.
	Owns(Line) bool
	// Parse adds the events of a line to a Batch. It keeps no state, so that blocks of
	// lines can be parsed in parallel. It may return wire.ErrShape.
	Parse(Line, *Batch) error
	// Opening returns the prefix of a run's first line. When logs are concatenated and one of
	// them ends in a truncated line, the decoder uses the prefix to find the next run.
	Opening() string

	// Args returns the user's arguments, plus any others that the agent needs to print its
	// stream. If prompted is set, the agent must read its prompt from stdin. An error never
	// quotes an argument, because the argument may hold an API key.
	Args(args []string, prompted bool) ([]string, error)
	// Settings extracts a run's settings from the agent's arguments.
	Settings(args []string) Settings
}

// Tracked is implemented by a Dialect in which the meaning of some lines depends on earlier
// lines.
type Tracked interface{ NewTracker() Tracker }

// SessionReader is implemented by a Dialect whose agent keeps a session file with facts that its
// stream lacks.
type SessionReader interface {
	// ReadSession returns the tokens that a run used on each model, with the run's own model last. It
	// returns nil if they cannot be determined.
	ReadSession(Session) []wire.Share
}

// A Session names the run that a SessionReader is to read.
type Session struct {
	ID        string
	Getenv    func(name string) string // looks up a variable in the agent's environment
	Started   time.Time                // when the run's process started
	Succeeded bool
}

// A Tracker updates the events whose meaning depends on earlier events. It sees its own
// dialect's events and the events that belong to no dialect, in order and across all inputs.
type Tracker interface{ Track(*wire.Event) }

// A Line is one JSON object of a stream.
type Line struct {
	rawjson.Value
	Type      []byte
	SessionID rawjson.Value // the session_id member, which Cursor, Claude Code and cstream's own lines use
}

// Evidence is a wire.Evidence whose JSON has been parsed.
type Evidence struct {
	ID, Tool     string
	Prior        wire.Maybe[string]
	Args, Result rawjson.Value
}

// ParseEvidence parses the JSON in e. It is the first step of a dialect's Inspect.
func ParseEvidence(e wire.Evidence) Evidence {
	var args, result rawjson.Tree
	return Evidence{e.ID, e.Tool, e.Prior, args.Parse(e.Args), result.Parse(e.Result)}
}

// Settings describe a run, as far as the agent's arguments do. A setting that the arguments do
// not give is empty.
type Settings struct {
	Dir, Model string
	Elsewhere  string // the flag that makes the agent work in a folder which is not known
	ReadsStdin bool   // the agent takes another turn for each message on its stdin
	ForkOf     string // the session that the run continues under a new id, or "unknown"
}

// LookUpAnyCase returns the value of the key that equals name apart from letter case, or "".
func LookUpAnyCase(names map[string]string, name string) string {
	for key, value := range names {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
