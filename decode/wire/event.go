// Package wire says what the lines of a stream mean, in no one agent's terms.
package wire

import (
	"time"
)

// Kind says what an Event is.
type Kind uint8

// The kinds of Event. Those from Init to CallStarted need a run, and so begin
// one if none is open.
const (
	Other Kind = iota // it means nothing to a run

	Init        // a run begins
	User        // a turn begins, on the prompt in Text if the stream has it
	Delta       // more of the open message
	Message     // a whole message, in place of any deltas
	Block       // a whole part of a message, in place of its deltas; more may follow
	MaybeDelta  // a Delta, unless it turns out to be a Flush; docs/text.md has the rule
	Flush       // text that the agent had buffered: a repeat, or else the only copy
	Thinking    // more of the open thought
	Thought     // a whole thought, in place of any deltas
	Result      // the run ends
	TurnEnded   // a turn ends, but the run waits for work in the background
	CallStarted // a tool call begins

	CallUpdated   // more is known of a call, which need not have begun
	CallEnded     // a call completes
	CallSettled   // the last word on a call that ended as Pending
	CallsCounted  // a subagent has made this many calls, which the stream may not list
	ThinkingEnded // the open thought is over
	Withdrawn     // the open message is taken back
	Retry         // the request to the model is made again
	Notice        // Text tells of the connection
	Resumed       // a run goes on after a TurnEnded
	Settled       // the last TurnEnded was the run's result after all
	Error         // the agent reports the error in Text

	// These are cstream's own lines.
	RecordStarted // Record has what is known at the run's start
	RecordResumed // the lines that follow are this session's, in a log that others write to
	Aborted       // Text says why the run has no result
	FileRecorded  // File changed on disk
	RecordEnded   // Record has what is known at the run's end

	NonJSONLine // a line that is no JSON, such as merged stderr
	Untyped     // JSON that is no event
	EndOfInput  // follows an input's last line; Text says why its open runs have no result
)

var kindNames = [...]string{
	"Other", "Init", "User", "Delta", "Message", "Block", "MaybeDelta", "Flush", "Thinking", "Thought", "Result", "TurnEnded", "CallStarted",
	"CallUpdated", "CallEnded", "CallSettled", "CallsCounted", "ThinkingEnded", "Withdrawn", "Retry", "Notice", "Resumed", "Settled", "Error",
	"RecordStarted", "RecordResumed", "Aborted", "FileRecorded", "RecordEnded",
	"NonJSONLine", "Untyped", "EndOfInput",
}

func (k Kind) String() string { return kindNames[k] }

// BeginsRun reports whether an event of this kind begins a run if none is open.
func (k Kind) BeginsRun() bool { return Init <= k && k <= CallStarted }

// IsOwn reports whether an event of this kind is from one of cstream's own lines.
func (k Kind) IsOwn() bool { return RecordStarted <= k && k <= RecordEnded }

// An Event is one thing that a line of the stream says, repeats and all.
//
// It is on loan, with every slice in it, until the loop moves on. A nil slice
// means that the field was absent, null or of the wrong type.
type Event struct {
	Kind Kind
	// More is set if the same line gives another event after this one.
	More bool
	// Partial is set if the line is left out of the cleaned stream, because it
	// holds only a part or a repeat of some text.
	Partial bool
	// Continues is set if the message of the last Block goes on through this event.
	Continues bool
	// LowHalf and HighHalf are the surrogates that Text starts and ends with,
	// where a character was cut between two events. Text has U+FFFD for each.
	LowHalf, HighHalf uint16

	Input *Input
	Line  int
	Raw   []byte // the line's JSON, or its NonJSONLine

	SessionID []byte
	Time      time.Time // zero if unknown
	Text      []byte

	*Detail // never nil
}

// Detail holds the fields that a delta does not need. Deltas are most of a
// stream, and share one.
type Detail struct {
	Agent *Agent // nil if the line is no one agent's

	Cwd, Model  []byte // of an Init
	MessageID   []byte // of a Flush
	Cue         uint8  // what only its own dialect makes something of
	HasThinking bool   // the line is, or includes, a whole thought
	Call        *Call  // of the four kinds that tell of one
	Ending      *Ending
	Record      *ProcessInfo
	File        *FileChange // it has a DiskPath, and no Path yet

	// Members, unless nil, lists the line's members, which saves a query
	// from scanning it again.
	Members []Member
}

// A Member is a key of an object, unescaped, and its value as JSON.
type Member = struct{ Key, Value []byte }

// An Input is what is known of a stream apart from its lines.
type Input struct {
	Name          string // "-" is standard input
	IsRegularFile bool   // so nobody waits for its next line
	Number        int    // its place among the inputs, from 1
	IsRecording   bool   // cstream adds its own lines to it as it is read
	HasNext       bool   // another input is read after it
	OnlyRun       int    // if set, the line of the only run in it that is wanted

	Prompt string // what the agent was started on, if that is known
	Dir    string // the folder to assume for an agent that names none
}
