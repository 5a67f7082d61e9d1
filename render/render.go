// Package render holds the views that follow a run as it goes: its text, its tool
// calls, and both together. Package report writes a page about a finished run.
//
// A view writes as soon as it can, often in small pieces, so give it a buffered
// writer. It stops at the first write error and returns it.
package render

import (
	"iter"
	"time"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// A View is given events one at a time, so that one loop can feed several.
type View interface {
	// Event writes what an event adds, and returns the first write error so far.
	Event(*dedup.Event) error
	// Close writes what is left.
	Close() error
}

// runView feeds events to v until they end or a write fails, and then closes v.
func runView(v View, events iter.Seq[*dedup.Event]) error {
	for ev := range events {
		if v.Event(ev) != nil {
			break
		}
	}
	return v.Close()
}

// Options say where a view is going and what it shows. The zero value is plain
// text for a pipe.
type Options struct {
	// Width returns the terminal's width. Nil means that the output is not a terminal. On a
	// terminal, lines are fitted to the width and the stream's control characters are made visible.
	Width func() int
	Color bool

	Thinking bool // show thinking too

	// Only Watch uses the remaining fields.
	Verbose bool // show each edit's diff and each command's output
	Prices  usage.Prices
	// SlowCall is how long a call may run before Watch prints a line to say that it is still
	// running. Zero turns this off. Another goroutine writes the line, and then calls Flush if
	// Flush is set.
	SlowCall time.Duration
	Flush    func()
}

func (o *Options) terminal() bool { return o.Width != nil }

func (o *Options) paint(look display.Look, text string) string { return look.Paint(o.Color, text) }
