// Package render prints a coding agent's run while it happens, as the cstream command does. Choose the
// view that you want:
//
//   - [Text] writes what the agent said.
//   - [Tools] writes a line for each tool call.
//   - [Watch] writes both, with the prompt and a summary, for a person to follow.
//
// Each view takes a sequence of events. To get the events of a stream, use packages decode and dedup:
//
//	events := dedup.OnError(dedup.Events(decode.NewDecoder(os.Stdin)), func(err error) { log.Print(err) })
//	err := render.Watch(os.Stdout, events, render.Options{})
//
// To feed several views from one loop, make a [View] for each with [NewText], [NewTools] or [NewWatch].
//
// A view writes as soon as it can, often in small pieces, so give it a buffered writer if speed matters.
// A view stops at the first write error and returns it.
//
// The views do not mask secrets; for that, see [github.com/cstream/cstream/render/mask]. For a
// Markdown or HTML page about a finished run, see [github.com/cstream/cstream/render/report].
package render

import (
	"iter"
	"time"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// A View writes output for events that it is given one at a time, so that one loop can feed several
// views. Call Event for each event in order, and then call Close.
type View interface {
	// Event writes the output for an event, if there is any. It returns the first write error so far.
	Event(*dedup.Event) error
	// Close finishes the output, and returns the first write error. It does not close the writer.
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

// Options describe a view's output and choose what the view shows. The zero value gives plain text for a
// pipe or a file.
type Options struct {
	// Width returns the terminal's width. Nil means that the output is not a terminal. On a terminal,
	// the stream's control characters are shown as escapes, and Tools and Watch fit their lines to the
	// width.
	Width func() int
	Color bool

	Thinking bool // show the agent's thinking too, in Text and Watch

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
