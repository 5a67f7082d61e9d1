package render

import (
	"io"
	"iter"

	"github.com/cstream/cstream/dedup"
)

// Text writes the agent's messages as they arrive, with a blank line between messages. To write only the
// final answer, pass the events through [dedup.Answers] first.
func Text(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	return runView(NewText(w, o), events)
}

// NewText returns a View that writes what [Text] writes.
func NewText(w io.Writer, o Options) View { return newMessageWriter(w, o, false) }
