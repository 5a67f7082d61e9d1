package loop

import (
	"errors"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// A Handler is one thing that the command does with the stream: a view, a gate, or a
// warning. The loop calls the functions that are set, in the order below. After one of them
// has returned an error, the handler gets no more events or runs.
type Handler struct {
	Needs Needs
	Keep  dedup.Keep // what Run is to find in each run's Transcript

	Masked       bool // its events and runs are copies, with their secrets masked
	QuotesStream bool // it shows what a run read or said, so the masker must learn the run's secrets
	UsesDisk     bool // if cstream starts the agent, the changes on disk are to be recorded
	ReadsToEnd   bool // the whole input is to be read, even if a view wants no more

	Start func() error // before anything is read
	// Event takes each event, on loan.
	Event func(*dedup.Event) error
	// Run takes each run that has ended and that counts towards the verdict.
	Run func(usage.PricedRun) error
	// End follows the last event and run. It is the last chance to affect the verdict.
	End func() error
	// Close follows the End of every handler.
	Close func(verdict.Verdict) error
}

// ErrDone is the error of a handler that wants no more, though nothing is wrong.
var ErrDone = errors.New("done")

// Needs say which parts of the stream a handler reads. They affect only speed: a part that no
// handler needs is validated and skipped, and a handler may always be given more than it needs.
type Needs struct {
	Text     bool // the messages
	Thinking bool
	Calls    bool // all that is known of a call when it ends, but for its Contents
	Progress bool // the events that come between those, such as the start of a call
	Contents bool // the files and outputs of calls that succeeded, and the content of changes
	Lines    bool // the agent's own lines
}

func (n Needs) with(more Needs) Needs {
	return Needs{
		n.Text || more.Text, n.Thinking || more.Thinking, n.Calls || more.Calls,
		n.Progress || more.Progress, n.Contents || more.Contents, n.Lines || more.Lines,
	}
}

// needs adds what the handler's other wishes depend on.
func (h *Handler) needs() Needs {
	return h.Needs.with(Needs{Text: h.Keep.Has(dedup.KeepOutline) || h.QuotesStream, Calls: h.Keep != 0 || h.QuotesStream || h.UsesDisk})
}

// omitted returns what the decoder may skip.
func (n Needs) omitted() (omit wire.Omit) {
	for part, isNeeded := range map[wire.Omit]bool{
		wire.OmitText: n.Text, wire.OmitThinking: n.Thinking, wire.OmitDetails: n.Calls, wire.OmitContents: n.Contents, wire.OmitLines: n.Lines,
	} {
		if !isNeeded {
			omit |= part
		}
	}
	return omit
}

// include reports whether an event is needed, and so is worth masking.
func (n Needs) include(ev *dedup.Event) bool {
	switch ev.Kind {
	case dedup.Text, dedup.MessageEnded, dedup.MessageWithdrawn:
		return n.Text
	case dedup.Thinking, dedup.ThinkingEnded:
		return n.Thinking
	case dedup.CallEnded:
		return n.Calls
	case dedup.Original:
		return n.Lines
	}
	return n.Progress
}

// skipContents reports whether the contents of a call are of no use. Those of a to-do list are its progress.
func (n Needs) skipContents(c *dedup.Call) bool {
	return !n.Contents && (!n.Progress || c.Status != dedup.CallFailed && c.Tool != wire.TodoTool)
}
