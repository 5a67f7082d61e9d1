package render

import (
	"io"
	"iter"

	"github.com/cstream/cstream/dedup"
)

// Text writes what the agent said, as it arrives, with a blank line between
// messages. For the answer alone, pass events through dedup.Answers.
func Text(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	p := newProse(w, o, false)
	for ev := range events {
		p.take(ev)
		if p.Err != nil {
			break
		}
	}
	p.endParagraph()
	return p.Err
}
