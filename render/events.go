package render

import (
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/record"
)

// Events yields the agent's own events, cleaned: each message whole and once, and
// thinking only if asked for. They read back as the same stream.
func Events(events iter.Seq[*dedup.Event], thinking bool) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		cleaner := record.Cleaner{Thinking: thinking}
		for ev := range events {
			if v, ok := cleaner.Line(ev); ok && !yield(v) {
				return
			}
		}
	}
}
