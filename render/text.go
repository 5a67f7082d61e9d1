package render

import (
	"io"
	"iter"

	"github.com/cstream/cstream/dedup"
)

// Text writes what the agent said, as it arrives, with a blank line between
// messages. For the answer alone, pass events through dedup.Answers.
func Text(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	return runView(NewText(w, o), events)
}

// NewText returns a View that writes what [Text] writes.
func NewText(w io.Writer, o Options) View { return newMessageWriter(w, o, false) }
