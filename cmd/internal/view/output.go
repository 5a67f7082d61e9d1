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
	"github.com/cstream/cstream/render"
)

// An Output is stdout, with all that a view needs to write to it.
type Output struct {
	Stream  *console.Stream
	IsFile  bool
	Runners display.Runners
	Judge   *verdict.Judge

	Look      render.Options
	Values    Values
	Zone      *time.Location // for dates and times
	HasPrices bool           // there is a prices file, so costs are shown even if none is known
	// SortBy and Top are those of --sort and --top. Runs come in that order already; groups and calls do not.
	SortBy string
	Top    int
	// Context ends a query.
	Context context.Context

	w *buffer
}

// NewOutput returns an Output with a buffer of its own.
func NewOutput(stream *console.Stream) *Output {
	o := &Output{Stream: stream, w: &buffer{w: bufio.NewWriterSize(worded{stream}, 64<<10)}}
	if stream.Terminal {
		o.Look.Width = stream.Width
	}
	return o
}

// Flush writes what the views have given. It returns the first error of any write.
func (o *Output) Flush() error { return o.w.Flush() }

// Flusher returns the handler that is to follow the views.
func (o *Output) Flusher() loop.Handler {
	end := func() error {
		o.w.Fail(wordError(o.Stream.Drain()))
		o.Stream.HideStatus()
		return o.Flush()
	}
	return loop.Handler{End: end, Close: func(verdict.Verdict) error { return o.Flush() }}
}

// defused returns the output for a view for people, which may go to a CI log.
func (o *Output) defused() io.Writer { return o.Runners.Defuse(o.w) }

func (o *Output) patchOptions() changes.Options {
	return changes.Options{Terminal: o.Stream.Terminal, Color: o.Look.Color}
}

// worded gives a write's error the words that the user is to see.
type worded struct{ io.Writer }

func (w worded) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	return n, wordError(err)
}

func wordError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", verdict.WithoutPath(err))
}

// A buffer is a bufio.Writer that a timer may use too.
type buffer struct {
	mu  sync.Mutex
	w   *bufio.Writer
	err error // of a write that had seemed to work
}

// Fail has Flush return err from now on.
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

// A File is where a view goes beside stdout.
type File interface {
	io.WriteCloser
	Empty() error
}

// Into returns the handler of a view that goes to a file, plain and exact.
func (o *Output) Into(file File, view func(*Output) loop.Handler) loop.Handler {
	to := &Output{Stream: new(console.Stream), IsFile: true, Judge: o.Judge, Zone: o.Zone, Context: o.Context}
	to.Look.Thinking, to.w = o.Look.Thinking, &buffer{w: bufio.NewWriter(file)}
	h := view(to)
	start, write := h.Start, h.Close
	h.Start = func() error {
		err := file.Empty()
		if start != nil {
			err = cmp.Or(err, start())
		}
		return err
	}
	h.Close = func(v verdict.Verdict) (err error) {
		if write != nil {
			err = write(v)
		}
		return cmp.Or(err, to.Flush(), file.Close())
	}
	return h
}
