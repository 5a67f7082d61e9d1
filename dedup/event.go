package dedup

import (
	"bytes"
	"encoding/json"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

// Kind says what an Event is.
type Kind uint8

// The kinds of Event. Every message, thought and call that begins also ends,
// before its run does.
const (
	RunStarted       Kind = iota + 1 // by an init, or by the first event that needs a run
	Prompted                         // the Run has its Prompt
	Text                             // more of the run's open message, in Text
	MessageEnded                     // the whole of it, in Message
	MessageWithdrawn                 // the agent took it back instead
	Thinking                         // more of the run's open thought, in Thought
	ThinkingEnded                    // the thought is over
	CallStarted                      // also comes, late, for a call whose start was not seen
	CallUpdated                      // more is known of a call, or it went to the background
	CallEnded                        // it completed, or its run is about to end; or see ChangeTool
	Notice                           // Note tells of the connection
	Concluded                        // the Run has its Status
	RunEnded                         // it has all else too; with a Record, that is once its process has gone

	Warning     // the agent reports the error in Note
	NonJSONLine // Note is a line that is no JSON, such as merged stderr
	Untyped     // a line was JSON, but no event
	InputEnded  // follows all else of an input

	// Original passes on one of the agent's own lines, after whatever it caused.
	// Deltas, flushes and repeats are left out.
	Original
)

var kindNames = [...]string{
	"", "RunStarted", "Prompted", "Text", "MessageEnded", "MessageWithdrawn", "Thinking", "ThinkingEnded",
	"CallStarted", "CallUpdated", "CallEnded", "Notice", "Concluded", "RunEnded", "Warning", "NonJSONLine", "Untyped", "InputEnded", "Original",
}

func (k Kind) String() string { return kindNames[k] }

// An Event is one thing that happened.
type Event struct {
	Kind Kind
	// Revised is set on a Text event if the message turned out to differ from what
	// has been given of it. Text is then a blank line and the whole message.
	Revised bool

	Run      *Run // nil outside any run
	OpenRuns int  // how many runs are open
	Input    *wire.Input
	Line     int

	Text    []byte // never a repeat, and never thinking
	Thought []byte
	Note    string
	Message *Message
	Call    *Call
	// Original comes with its own kind, and with Thinking that has a line to itself.
	Original *Line
	// Transcript comes with RunEnded, after Collect.
	Transcript *Transcript
}

// A Line is a line of the agent's own.
type Line struct {
	decode.Value
	Agent       *wire.Agent // nil if it is no one agent's
	HasThinking bool
}

// Clone returns a copy of a borrowed event that is safe to keep.
func (ev *Event) Clone() *Event {
	kept := *ev
	kept.Text, kept.Thought = bytes.Clone(ev.Text), bytes.Clone(ev.Thought)
	if ev.Message != nil {
		kept.Message = ev.Message.clone()
	}
	if ev.Call != nil {
		kept.Call = ev.Call.Clone()
	}
	if ev.Original != nil {
		line := *ev.Original
		line.JSON, line.Members = bytes.Clone(line.JSON), nil
		kept.Original = &line
	}
	return &kept
}

// MarshalJSON returns the event's kind and place, with its text as strings. What it
// lacks is left out, and the Run is whole only with RunEnded.
func (ev *Event) MarshalJSON() ([]byte, error) {
	var out struct {
		Kind    string          `json:"kind"`
		Line    int             `json:"line"`
		RunID   string          `json:"run,omitempty"`
		Text    string          `json:"text,omitempty"`
		Thought string          `json:"thought,omitempty"`
		Note    string          `json:"note,omitempty"`
		Message string          `json:"message,omitempty"`
		Call    *Call           `json:"call,omitempty"`
		JSON    json.RawMessage `json:"original,omitempty"`
		Ended   *Run            `json:"ended,omitempty"`
	}
	out.Kind, out.Line, out.Call = ev.Kind.String(), ev.Line, ev.Call
	out.Text, out.Thought, out.Note = string(ev.Text), string(ev.Thought), ev.Note
	if ev.Run != nil {
		out.RunID = ev.Run.ID
	}
	if ev.Message != nil {
		out.Message = string(ev.Message.Text)
	}
	if ev.Original != nil {
		out.JSON = ev.Original.JSON
	}
	if ev.Kind == RunEnded {
		out.Ended = ev.Run
	}
	return json.Marshal(out)
}
