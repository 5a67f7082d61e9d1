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

func show(v View, events iter.Seq[*dedup.Event]) error {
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
	// Width returns the terminal's width. Nil means that there is no terminal.
	// On one, lines fit and the stream's control characters are made visible.
	Width func() int
	Color bool

	Thinking bool // show thinking too

	// The rest is for Watch.
	Verbose bool // show each edit's diff and each command's output
	Prices  usage.Prices
	// SlowCall, unless 0, gives a line to a call that has been running for that
	// long. Another goroutine writes it, and then calls Flush if that is set.
	SlowCall time.Duration
	Flush    func()
}

func (o *Options) terminal() bool { return o.Width != nil }

func (o *Options) paint(look display.Look, text string) string { return look.Paint(o.Color, text) }
