// Package view holds the command's views, each as a handler that writes to an Output.
package view

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/render"
)

// An Output is stdout or a job's file, with the settings that a view needs to write to it.
type Output struct {
	Stream  *console.Stream
	IsFile  bool
	Runners display.Runners
	Judge   *verdict.Judge

	Look      render.Options
	Values    Values
	Zone      *time.Location // for dates and times
	HasPrices bool           // prices were loaded, so the Cost column is shown even if it is empty
	Undated   *int           // counts the runs that --since or --until left out for having no date
	// Order is what --sort, --reverse and --top ask for. Runs reach a view already in that order. A
	// view of groups or calls must apply it itself.
	Order fields.Order
	// Context cancels a running query.
	Context context.Context

	w *buffer
}

// NewOutput returns an Output with a buffer of its own.
func NewOutput(stream *console.Stream) *Output {
	o := &Output{Stream: stream, w: &buffer{w: bufio.NewWriterSize(errorWrapper{stream}, 64<<10)}}
	if stream.Terminal {
		o.Look.Width = stream.Width
	}
	return o
}

// Flush writes the buffered output. It returns the first error of any write so far.
func (o *Output) Flush() error { return o.w.Flush() }

// Flusher returns the handler that waits for queued writes, removes the status line and flushes the
// output. It must come after the views.
func (o *Output) Flusher() loop.Handler {
	end := func() error {
		o.w.Fail(wrapOutputError(o.Stream.Drain()))
		o.Stream.HideStatus()
		return o.Flush()
	}
	return loop.Handler{End: end, Close: func(verdict.Verdict) error { return o.Flush() }}
}

// defused returns a writer for text that people read. In a CI log, it keeps that text from being
// taken for a command to the runner.
func (o *Output) defused() io.Writer { return o.Runners.Defuse(o.w) }

func (o *Output) patchOptions() changes.Options {
	return changes.Options{Terminal: o.Stream.Terminal, Color: o.Look.Color}
}

// An errorWrapper adds "cannot write the output" to the errors of a writer.
type errorWrapper struct{ io.Writer }

func (w errorWrapper) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	return n, wrapOutputError(err)
}

func wrapOutputError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", verdict.WithoutPath(err))
}

// A buffer is a bufio.Writer with a lock, since timers also write to it and flush it.
type buffer struct {
	mu  sync.Mutex
	w   *bufio.Writer
	err error // the error of a queued write, which failed after Write had returned
}

// Fail makes Flush return err from now on.
func (b *buffer) Fail(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.err = err
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.w.Write(p)
}

func (b *buffer) WriteString(s string) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.w.WriteString(s)
}

func (b *buffer) Flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.w.Flush(), b.err)
}

// A File is a destination other than stdout that a view can write to.
type File interface {
	io.WriteCloser
	Truncate() error
}

// Into returns the handler of a view that writes to a file instead of stdout, with no colour and no
// query. view builds the handler, given the file's Output.
func (o *Output) Into(file File, view func(*Output) loop.Handler) loop.Handler {
	to := &Output{Stream: new(console.Stream), IsFile: true, Judge: o.Judge, Zone: o.Zone, Order: o.Order, Context: o.Context}
	to.Look.Thinking, to.w = o.Look.Thinking, &buffer{w: bufio.NewWriter(file)}
	h := view(to)
	start, end, write := h.Start, h.End, h.Close
	h.Start = func() error {
		err := file.Truncate()
		if start != nil {
			err = cmp.Or(err, start())
		}
		return err
	}
	// A view with no Close does not need the verdict. Finish its file in End, so that a write error
	// still affects the verdict.
	if write == nil {
		h.End = func() error { return cmp.Or(end(), to.Flush(), file.Close()) }
	} else {
		h.Close = func(v verdict.Verdict) error { return cmp.Or(write(v), to.Flush(), file.Close()) }
	}
	return h
}
