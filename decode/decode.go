// Package decode turns the NDJSON that Cursor's headless CLI prints into typed
// events. It validates every line whole and, once warm, allocates nothing.
//
// It also reads a stream as people save it: with CRLF, a byte-order mark, in
// UTF-16, behind prefixes or escape codes, or reformatted by jq.
//
// Events come as they are, repeats and all. Most programs want them cleaned by
// package dedup.
package decode

import (
	"errors"
	"io"
	"iter"
)

// An Input is a named stream. It is opened when its turn comes.
type Input struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// A Decoder reads events from its inputs, in order. Set its fields before
// calling Events.
type Decoder struct {
	Inputs []Input

	// Verbatim makes an event of any JSON value, and refuses no input.
	Verbatim bool

	// Workers is how many goroutines decode. Below 2 there are none. Otherwise
	// inputs are read ahead, and a read may outlast a loop that ends early.
	Workers int

	// BeforeWait, if set, is called on the loop's goroutine before it waits for
	// input. It is the moment to flush output.
	BeforeWait func()
}

// NewDecoder returns a Decoder for one input, named "-". It does not close r.
func NewDecoder(r io.Reader) *Decoder {
	open := func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
	return &Decoder{Inputs: []Input{{Name: "-", Open: open}}}
}

// Events yields each event as soon as its line is complete, or else a
// *LineError or an *InputError. Neither ends the loop.
func (d *Decoder) Events() iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		f := newFramer(d.Inputs, d.Verbatim)
		blocks := d.serial(f)
		if d.Workers > 1 {
			blocks = d.parallel(f)
		}
		in := inputState{verbatim: d.Verbatim, yield: yield}
		for b := range blocks {
			if !in.deliver(b) {
				return
			}
			if f.lines.release(&b.frame) {
				b.parser = parser{} // it may have grown as large
			}
		}
	}
}

// serial yields blocks with their first batch decoded.
func (d *Decoder) serial(f *framer) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		defer f.close()
		b := &block{verbatim: d.Verbatim}
		for d.beforeWait(); f.fill(&b.frame); d.beforeWait() {
			if b.start(); !yield(b) {
				return
			}
		}
	}
}

func (d *Decoder) beforeWait() {
	if d.BeforeWait != nil {
		d.BeforeWait()
	}
}

// inputState is what must be known across the blocks of an input, and so can
// be applied only once they are back in order.
type inputState struct {
	verbatim bool
	yield    func(*Event, error) bool

	lines                      int
	hasEvents, refused, warned bool
}

// deliver yields all of a block, and reports whether the loop goes on.
func (in *inputState) deliver(b *block) bool {
	if b.tooLong && !in.refused && !in.yield(nil, &LineError{b.source, in.lines + 1, ErrTooLong}) {
		return false
	}
	for ; !in.refused; b.nextBatch() {
		for i := 0; i < len(b.events) && !in.refused; i++ {
			ev := &b.events[i]
			ev.Source, ev.Line = b.source, in.lines+ev.Line
			if !in.event(ev) {
				return false
			}
		}
		if b.done() {
			break
		}
	}
	in.lines += b.line
	return !b.last || in.end(b)
}

func (in *inputState) event(ev *Event) bool {
	switch {
	case ev.Kind == fault || ev.err != nil && !in.verbatim:
		if errors.Is(ev.err, ErrNotUTF8) {
			if in.warned {
				return true
			}
			in.warned = true
		}
		in.refused = ev.Kind != fault
		return in.yield(nil, &LineError{ev.Source, ev.Line, ev.err})
	case ev.Kind != Noise:
		in.hasEvents = true
	case in.verbatim && ev.Detail != &noDetail:
		ev.Kind = Other // valid JSON, though no event
	}
	return in.yield(ev, nil)
}

func (in *inputState) end(b *block) bool {
	err := b.err
	if err == nil && !in.hasEvents && !in.refused && !in.verbatim {
		err = ErrNoEvents
	}
	end := Event{Kind: EndOfInput, Source: b.source, Line: in.lines, Detail: &noDetail}
	*in = inputState{verbatim: in.verbatim, yield: in.yield}
	return (err == nil || in.yield(nil, &InputError{b.source, err})) && in.yield(&end, nil)
}
