package view

import (
	"cmp"
	"errors"
	"iter"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
)

// Values say how a view's JSON values are printed.
type Values struct {
	Query *filter.Query // nil prints them as they are

	JSON       bool   // --json: nulls are printed, and strings are quoted
	Raw        bool   // -r
	Compact    bool   // -c
	Joined     bool   // -j
	ExitStatus bool   // -e
	Indent     string // --tab or --indent
	// Hint is said if the query prints nothing.
	Hint string
}

// A printer prints values, or what the query makes of them.
type printer struct {
	*Output
	to         record.Printer
	lastIsTrue bool
	hasPrinted bool
	err        error
}

func (o *Output) newPrinter() *printer {
	v := o.Values
	return &printer{Output: o, to: record.Printer{W: o.w, Terminal: o.Stream.Terminal, Color: o.Look.Color, Compact: v.Compact, Joined: v.Joined, Indent: v.Indent}}
}

// printAll prints a whole sequence of values.
func (o *Output) printAll(values iter.Seq[decode.Value]) error {
	p := o.newPrinter()
	if o.Values.Query != nil {
		o.Values.Query.Run(o.Context, values)(p.output)
		return p.end()
	}
	for v := range values {
		if err := p.to.JSON(v.JSON); err != nil {
			return err
		}
	}
	return nil
}

// printEach returns a handler that prints the value of each event that has one.
func (o *Output) printEach(parts loop.Parts, valueOf func(*dedup.Event) (decode.Value, bool)) loop.Handler {
	p := o.newPrinter()
	h, add := loop.Handler{Needs: needing(parts), End: p.end}, p.value
	if query := o.Values.Query; query != nil && query.ReadsInput() {
		feed := loop.NewFeed(o.printAll)
		h.Start, add, h.End = feed.Start, feed.Add, feed.End
	}
	h.Event = func(ev *dedup.Event) error {
		if v, ok := valueOf(ev); ok {
			return add(v)
		}
		return nil
	}
	return h
}

func (p *printer) value(v decode.Value) error {
	if p.Values.Query == nil {
		return p.to.JSON(v.JSON)
	}
	if !p.Values.Query.RunOn(p.Context, v, p.output) {
		return cmp.Or(p.err, loop.ErrDone)
	}
	return nil
}

// output takes one output of the query, and reports whether it could be written.
func (p *printer) output(output filter.Output, err error) bool {
	v := &p.Values
	if err != nil {
		p.Judge.QueryError(err)
		p.lastIsTrue = p.lastIsTrue || errors.As(err, new(*filter.HaltError)) // a halt has its own status
		return true
	}
	if output.IsNull() && !v.JSON {
		return true
	}
	if text, ok := output.Text(); ok && (!v.JSON || v.Raw || v.Joined) {
		p.err = p.to.Text(text)
	} else {
		p.err = p.to.JSON(output.JSON())
	}
	p.lastIsTrue, p.hasPrinted = output.IsTrue(), true
	return p.err == nil
}

func (p *printer) end() error {
	if !p.hasPrinted && p.Values.Hint != "" {
		p.Judge.Stderr.Say(p.Values.Hint)
	}
	if p.Values.ExitStatus && !p.lastIsTrue {
		p.Judge.Trip("")
	}
	return p.err
}
