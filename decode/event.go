package decode

import "github.com/cstream/cstream/decode/scan"

// Kind says what an Event is.
type Kind uint8

// The kinds of Event, each with the type and subtype that it stands for.
const (
	Other         Kind = iota // any event not below; with Verbatim, any other value too
	Init                      // system/init
	User                      // user
	Assistant                 // assistant
	Thinking                  // thinking, of any subtype but the next
	ThinkingDone              // thinking/completed
	ToolStarted               // tool_call/started
	ToolCompleted             // tool_call/completed
	Query                     // interaction_query
	Retry                     // retry
	Reconnecting              // connection/reconnecting
	Reconnected               // connection/reconnected
	Result                    // result
	Error                     // error

	Noise      // a line that is no event, such as merged stderr; Raw holds it
	EndOfInput // follows the last line of each input

	fault // becomes a LineError before a caller sees it
)

// An Event is one event of the stream as it came, repeats and all.
//
// It is on loan, with every slice in it, until the loop moves on. A nil slice
// means that the field was absent, null or of the wrong type.
type Event struct {
	Kind Kind
	// LowHalf and HighHalf are the surrogates that Text starts and ends with,
	// where a character was cut between two events. Text has U+FFFD for each.
	LowHalf, HighHalf uint16

	Source string // the input's name
	Line   int
	Raw    []byte // the event's JSON

	SessionID []byte
	Time      Int    // timestamp_ms
	Text      []byte // of an Assistant, User, Thinking, Result or Error event

	*Detail // never nil
}

// Detail holds the fields that a delta does not need. Deltas are most of a
// stream, and share one.
type Detail struct {
	ModelCallID []byte
	Thought     []byte // an Assistant event's thinking blocks

	Cwd, Model []byte // of an Init
	Attempt    Int    // of a Retry or Reconnecting

	Failed    bool // of a Result, as are the next three
	RequestID []byte
	Duration  Int // in milliseconds
	Usage     Usage

	Tool *ToolCall // of a ToolStarted or ToolCompleted, and in part of a Query; else nil

	members []scan.Member
	err     error
}

// An Int is a whole number that may be unknown.
type Int struct {
	Value int64
	Known bool
}

// Or returns n if it is known, and otherwise other.
func (n Int) Or(other Int) Int {
	if n.Known {
		return n
	}
	return other
}

// A Value is valid JSON in valid UTF-8, with no white space around it, and the
// place that it came from.
// Its slices are on loan from whatever made it.
type Value struct {
	Source string
	Line   int
	JSON   []byte
	// Members, unless nil, lists all of an object's members, which saves a
	// query from scanning JSON again.
	Members []scan.Member
}

// Value returns the event as a query sees it.
func (ev *Event) Value() Value {
	return Value{Source: ev.Source, Line: ev.Line, JSON: ev.Raw, Members: ev.members}
}
