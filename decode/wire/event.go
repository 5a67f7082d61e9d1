// Package wire defines the types that you need in order to inspect a decoded stream. They have the
// same form for every agent.
//
// If you read events from package decode, start with [Event] and its [Kind]. If you read them from package
// dedup, you need only the types that the two packages share, such as [Tokens], [Status], [FileChange] and
// [Maybe]. To decode faster by skipping the parts of a stream that you do not need, see [Omit].
package wire

import "time"

// Kind says what an Event is.
type Kind uint8

// The kinds of Event. The kinds from Init to CallStarted belong to a run, so they begin a run if none
// is open. A run, message or thought is open from its first event until it ends.
const (
	Other Kind = iota // an event that does not affect a run

	Init        // a run begins
	User        // a turn begins; Text is the prompt, if the stream has it
	Delta       // more of the open message
	Message     // a whole message, which replaces any deltas of it
	Block       // one complete part of a message, which replaces that part's deltas; more may follow
	MaybeDelta  // a Delta, unless it turns out to be a Flush; docs/text.md has the rule
	Flush       // text that the agent had buffered: either a duplicate of earlier deltas, or the only copy
	Thinking    // more of the open thought
	Thought     // a whole thought, which replaces any deltas of it
	Result      // the run ends
	TurnEnded   // a turn ends, but the run waits for work in the background
	CallStarted // a tool call begins

	CallUpdated   // more details of a call, which may come before its CallStarted
	CallEnded     // a call completes
	CallSettled   // the final status of a call that ended as Pending
	CallsCounted  // a subagent has made Call.Subcalls calls, which the stream may not list
	ThinkingEnded // the open thought is over
	Withdrawn     // the agent has discarded the open message
	Retry         // the request to the model is made again
	Notice        // Text is a notice about the connection
	Resumed       // a run goes on after a TurnEnded
	Settled       // no turn followed, so the last TurnEnded is the run's result
	Spent         // a request to the model used the tokens in Ending.Shares, which the next result includes
	Error         // the agent reports the error in Text

	// These kinds come from the lines that cstream itself adds to a log.
	RecordStarted   // Record has what is known at the run's start
	RecordResumed   // the lines that follow belong to this session, in a log that several sessions write to
	RecordTimed     // the next line of this session arrived at Time
	Aborted         // Text says why the run has no result
	FileRecorded    // File changed on disk
	RecordEnded     // Record has what is known at the run's end
	VerdictRecorded // Record has the Verdict

	NonJSONLine // a line that is not JSON, such as merged stderr
	Untyped     // JSON that is not an event
	EndOfInput  // follows an input's last line; Text says why its open runs have no result
)

var kindNames = [...]string{
	"Other", "Init", "User", "Delta", "Message", "Block", "MaybeDelta", "Flush", "Thinking", "Thought", "Result", "TurnEnded", "CallStarted",
	"CallUpdated", "CallEnded", "CallSettled", "CallsCounted", "ThinkingEnded", "Withdrawn", "Retry", "Notice", "Resumed", "Settled", "Spent", "Error",
	"RecordStarted", "RecordResumed", "RecordTimed", "Aborted", "FileRecorded", "RecordEnded", "VerdictRecorded",
	"NonJSONLine", "Untyped", "EndOfInput",
}

func (k Kind) String() string { return kindNames[k] }

// BeginsRun reports whether an event of this kind begins a run if none is open.
func (k Kind) BeginsRun() bool { return Init <= k && k <= CallStarted }

// IsOwn reports whether an event of this kind is from one of cstream's own lines.
func (k Kind) IsOwn() bool { return RecordStarted <= k && k <= VerdictRecorded }

// An Event is one item of a stream, such as a delta or a tool call. A line can give several
// events. Text that the agent repeats is not removed.
//
// An Event and every slice in it are valid only until the next iteration of the loop. A nil
// slice means that the field was absent, null or of the wrong type.
type Event struct {
	Kind Kind
	// More is set if the same line produces another event after this event.
	More bool
	// Partial is set if the line holds only a part or a duplicate of some text. Such a line is
	// left out of the deduplicated stream.
	Partial bool
	// Continues is set if this event does not end the message that the last Block belongs to.
	Continues bool
	// LowHalf and HighHalf are set if a UTF-16 surrogate pair was split between two events.
	// LowHalf is the surrogate that Text starts with, and HighHalf is the surrogate that it
	// ends with. Text has U+FFFD in place of each.
	LowHalf, HighHalf uint16

	Input *Input
	Line  int
	Raw   []byte // the line's JSON, or the text of a NonJSONLine

	SessionID []byte
	Time      time.Time // zero if unknown
	Text      []byte

	*Detail // never nil
}

// Detail holds the fields that a delta does not need. Deltas are most of a stream, so they
// share a single Detail.
type Detail struct {
	Agent *Agent // nil if the line is not specific to an agent

	Cwd, Model  []byte // set for an Init
	MessageID   []byte // set for a Flush, a Block or a Spent; for an Init, it is the id of the line itself
	Cue         uint8  // a private hint from a dialect's parser to its tracker
	StopReason  []byte // goes with some cues, and says why the model stopped
	HasThinking bool   // the line is, or includes, a whole thought
	Call        *Call  // set for the kinds from CallStarted to CallsCounted
	Ending      *Ending
	Record      *ProcessInfo
	File        *FileChange // set for a FileRecorded; it has a DiskPath, but no Path yet

	// Members, unless nil, lists the members of the line's JSON object, so that a query need not scan
	// the line again.
	Members []Member
}

// A Member is a key of an object, unescaped, and its value as JSON.
type Member = struct{ Key, Value []byte }

// An Input is what is known of a stream apart from its lines.
type Input struct {
	Name          string // "-" is standard input
	IsRegularFile bool   // reading it never waits for a writer
	Number        int    // its place among the inputs, from 1
	IsRecording   bool   // cstream adds its own lines to it as it is read
	HasNext       bool   // another input is read after it
	OnlyRun       int    // if set, only the run that begins on this line is wanted

	Prompt  string // the prompt that the agent was started with, if known
	Dir     string // the run's folder, if the agent's stream does not name it
	RealDir string // Dir with links resolved, if that is known
}
