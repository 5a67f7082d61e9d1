package view

import (
	"cmp"
	"errors"
	"iter"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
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
	// Hint is written to stderr if the query prints nothing.
	Hint string
}

// A printer prints JSON values, or what the query makes of them.
type printer struct {
	*Output
	to         jsonWriter
	lastIsTrue bool
	hasPrinted bool
	err        error

	// A query that reads its own input, as with jq's input or -s, runs as a coroutine. To give it a
	// value, add stores the value in next and calls resume. The query then runs until it asks for
	// another value, or ends.
	next   decode.Value
	resume func() (_ struct{}, asksForMore bool)
	stop   func()
}

func (o *Output) newPrinter() *printer {
	v := o.Values
	return &printer{Output: o, to: jsonWriter{W: o.w, Terminal: o.Stream.Terminal, Color: o.Look.Color, Compact: v.Compact, Joined: v.Joined, Indent: v.Indent}}
}

func (p *printer) start() error {
	query := p.Values.Query
	if query == nil || !query.ReadsInput() {
		return nil
	}
	p.resume, p.stop = iter.Pull(func(ask func(struct{}) bool) {
		values := func(yield func(decode.Value) bool) {
			for ask(struct{}{}) && yield(p.next) {
				continue
			}
		}
		query.Run(p.Context, values)(p.output)
	})
	_, wantsMore := p.resume()
	return p.errorUnless(wantsMore)
}

func (p *printer) add(v decode.Value) error {
	switch {
	case p.Values.Query == nil:
		return p.to.JSON(v.JSON)
	case p.resume == nil:
		return p.errorUnless(p.Values.Query.RunOn(p.Context, v, p.output))
	}
	p.next = v
	_, wantsMore := p.resume()
	return p.errorUnless(wantsMore)
}

func (p *printer) errorUnless(wantsMore bool) error {
	if wantsMore {
		return nil
	}
	return cmp.Or(p.err, loop.ErrDone)
}

// output prints one output of the query, or reports its error. It returns false if a write failed.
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
	if p.stop != nil {
		p.stop()
	}
	if !p.hasPrinted && p.Values.Hint != "" {
		p.Judge.Stderr.Say(p.Values.Hint)
	}
	if p.Values.ExitStatus && !p.lastIsTrue {
		p.Judge.Add(verdict.Because(verdict.GateTripped, ""))
	}
	return p.err
}
