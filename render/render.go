// Package render holds the views that follow a run as it goes: its text, its tool
// calls, and both together. Its subpackages hold the others, and the parts that
// they share.
//
// A view writes as soon as it can, often in small pieces, so give it a buffered
// writer. It stops at the first write error and returns it.
package render

import (
	"time"

	"github.com/cstream/cstream/internal/style"
	"github.com/cstream/cstream/usage"
)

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

func (o *Options) paint(look style.Look, text string) string { return look.Paint(o.Color, text) }
