package dedup

import (
	"bytes"
	"encoding/json"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

// Kind says what an Event is.
type Kind uint8

// The kinds of Event. Every message, thought and call that begins also ends before its run ends.
const (
	RunStarted       Kind = iota + 1 // caused by an init, or by the first event that needs a run
	Prompted                         // the Run has its Prompt
	Text                             // more of the run's open message, in Text
	MessageEnded                     // the whole message, in Message
	MessageWithdrawn                 // the agent discarded the open message
	Thinking                         // more of the run's open thought, in Thought
	ThinkingEnded                    // the thought is over
	CallStarted                      // a call begins; if the stream lacks its start, this comes just before its end
	CallUpdated                      // a call has more details, or went to the background
	CallEnded                        // the call completed, or its run is about to end; see also ChangeTool
	Notice                           // Note is a notice about the agent's connection
	Spent                            // the Run's Usage has more Pending tokens
	Concluded                        // the Run has its Status
	RunEnded                         // the Run is complete; with a Record, this waits for the process to exit

	Warning     // the agent reports the error in Note
	NonJSONLine // Note is a line that is not JSON, such as merged stderr
	Untyped     // a line was JSON, but not an event
	InputEnded  // the last event of an input

	// Original carries one of the agent's own lines, and follows the events that the line caused.
	// Lines that hold only a delta, buffered text or a duplicate are left out.
	Original
)

var kindNames = [...]string{
	"", "RunStarted", "Prompted", "Text", "MessageEnded", "MessageWithdrawn", "Thinking", "ThinkingEnded",
	"CallStarted", "CallUpdated", "CallEnded", "Notice", "Spent", "Concluded", "RunEnded", "Warning", "NonJSONLine", "Untyped", "InputEnded", "Original",
}

func (k Kind) String() string { return kindNames[k] }

// An Event is one thing that happened.
type Event struct {
	Kind Kind
	// Revised is set on a Text event if the finished message differs from the text already yielded
	// for it. Text then holds a blank line and the whole message.
	Revised bool

	Run      *Run // nil outside any run
	OpenRuns int  // how many runs are open
	Input    *wire.Input
	Line     int

	Text    []byte // the next piece of a message; never a duplicate, and never thinking
	Thought []byte
	Note    string
	Message *Message
	Call    *Call
	// Original is set on an Original event, and on a Thinking event that has a line to itself.
	Original *Line
	// Transcript is set on a RunEnded event that has passed through Collect.
	Transcript *Transcript
}

// A Line is a line of the stream as the agent printed it.
type Line struct {
	decode.Value
	Agent       *wire.Agent // nil if the line belongs to no particular agent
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

// MarshalJSON returns the event's kind and line number, with its text as strings. Empty fields are
// left out. A RunEnded event includes the whole Run, and other events only the run's ID.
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
