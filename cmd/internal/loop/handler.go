package loop

import (
	"errors"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// A Handler is one thing that the command does with the stream: a view, a gate or a warning. The
// loop calls the functions that are set, in the order below. Once any of them returns an error, the
// handler gets no more events or runs, but End and Close are still called.
type Handler struct {
	Needs Needs
	Keep  dedup.Keep // what each run's Transcript must hold when Run is called

	Masked       bool // its events and runs are copies, with their secrets masked
	QuotesStream bool // it shows what a run read or said, so the masker must learn the run's secrets
	UsesDisk     bool // it needs the changes on disk, which cstream can record if it starts the agent
	// Judges is set if the handler contributes to the verdict that is stored in a run's record. While
	// cstream is recording a verdict, such a handler gets every run, even a run that is filtered out.
	// Its End is then called before the other handlers get the last run's RunEnded event.
	Judges     bool
	ReadsToEnd bool // the whole input must be read, even after another handler is done

	Start func() error // called before anything is read
	// Event is called for each event. The event is valid only until Event returns.
	Event func(*dedup.Event) error
	// Run is called for each run that has ended and that counts towards the verdict.
	Run func(usage.PricedRun) error
	// End is called after the last event and run. It is the last chance to affect the verdict.
	End func() error
	// Close is called with the verdict, after every handler's End.
	Close func(verdict.Verdict) error
}

// ErrDone is returned by a handler that wants no more input. It is not a failure.
var ErrDone = errors.New("done")

// Needs say which parts of the stream a handler reads. They affect only speed: a part that no
// handler needs is validated and skipped, and a handler may always be given more than it needs.
type Needs struct {
	Text        bool // the messages
	Thinking    bool
	Calls       bool // everything about a call that has ended, except its Contents
	Progress    bool // all other events, such as the start of a call
	Contents    bool // the files and outputs of calls that succeeded, and the content of changes
	Lines       bool // the agent's own lines
	Comparisons bool // diffs of the changed files, to count lines and drop files that ended unchanged
}

func (n Needs) with(more Needs) Needs {
	return Needs{
		n.Text || more.Text, n.Thinking || more.Thinking, n.Calls || more.Calls,
		n.Progress || more.Progress, n.Contents || more.Contents, n.Lines || more.Lines, n.Comparisons || more.Comparisons,
	}
}

// needs returns h.Needs, plus the parts that Keep, QuotesStream and UsesDisk depend on.
func (h *Handler) needs() Needs {
	return h.Needs.with(Needs{Text: h.Keep.Has(dedup.KeepOutline) || h.QuotesStream, Calls: h.Keep != 0 || h.QuotesStream || h.UsesDisk})
}

// omitted returns what the decoder may skip.
func (n Needs) omitted() (omit wire.Omit) {
	for part, isNeeded := range map[wire.Omit]bool{
		wire.OmitText: n.Text, wire.OmitThinking: n.Thinking, wire.OmitDetails: n.Calls, wire.OmitContents: n.Contents, wire.OmitLines: n.Lines,
		wire.OmitComparisons: n.Comparisons,
	} {
		if !isNeeded {
			omit |= part
		}
	}
	return omit
}

// wantsEvent reports whether an event is needed, and so is worth masking.
func (n Needs) wantsEvent(ev *dedup.Event) bool {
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

// skipContents reports whether a masked copy of a call may omit its contents. A handler that shows
// progress needs the contents of a failed call and of a to-do list.
func (n Needs) skipContents(c *dedup.Call) bool {
	isProgress := n.Progress && (c.Status == dedup.CallFailed || c.Tool == wire.TodoTool)
	return !n.Contents && !isProgress
}
