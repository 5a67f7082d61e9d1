// Package render holds cstream's views. Each takes the events of package dedup
// or the records of package usage, and either writes them for people or yields
// them as JSON values.
//
// A view writes as soon as it can, often in small pieces, so give it a buffered
// writer. It stops at the first write error and returns it.
package render

import (
	"io"
	"time"
)

// Options say where a view is going and what it shows. The zero value is plain
// text for a pipe.
type Options struct {
	// Width returns the terminal's width. Nil means that there is no terminal.
	// On one, lines fit and the stream's control characters are made visible.
	Width func() int
	Color bool

	Thinking bool           // show thinking too
	Zone     *time.Location // for times in a table; nil is UTC
}

func (o Options) terminal() bool { return o.Width != nil }

// A style is an SGR parameter.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
	cyan   style = "36"
)

func (o Options) paint(s style, text string) string {
	if !o.Color || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// A sink keeps its first write error and writes nothing after it, so that a
// view checks once an event.
type sink struct {
	w   io.Writer
	err error
}

func (s *sink) write(b []byte) {
	if s.err == nil && len(b) > 0 {
		_, s.err = s.w.Write(b)
	}
}

func (s *sink) print(parts ...string) {
	for _, part := range parts {
		if s.err == nil && part != "" {
			_, s.err = io.WriteString(s.w, part)
		}
	}
}
