// Package decode turns the NDJSON that a coding agent prints into events that are
// in no one agent's terms. It reads Cursor's CLI, Claude Code and Codex, and
// validates every line whole. Once warm, it allocates nothing for a delta.
//
// It also reads a stream as people save it: gzipped, with CRLF or a byte-order
// mark, in UTF-16, behind prefixes or escape codes, or reformatted by jq.
//
// Events come as they are, repeats and all. Most programs want them cleaned by
// package dedup.
package decode

import (
	"io"
	"iter"
	"os"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// An Event is one thing that a line says. Package wire describes it.
type Event = wire.Event

// The kinds of Event that bound a run. Package wire has the others.
const (
	Init   = wire.Init
	Result = wire.Result
)

// A Value is valid JSON in valid UTF-8, with no white space around it, and the
// place that it came from. Its slices are on loan from whatever made it.
type Value struct {
	Source string
	Line   int
	JSON   []byte
	// Members, unless nil, lists all of an object's members, which saves a
	// query from scanning JSON again.
	Members []wire.Member
}

// An Input is a stream. It is opened when its turn comes.
//
// A Read that returns 0 and no error says that the writer has paused. A last
// line that is whole but for its newline is then decoded at once.
type Input struct {
	wire.Input
	Open func() (io.ReadCloser, error)
	File os.FileInfo // nil if it is no file
}

// A Decoder reads events from its inputs, in order. Set its fields before
// calling Events.
type Decoder struct {
	Inputs []Input

	// Verbatim makes an event of any JSON value, and refuses no input.
	Verbatim bool

	// Omit names the parts of the stream that the caller has no use for.
	Omit wire.Omit

	// Workers is how many goroutines decode. Below 2 there are none. Otherwise
	// inputs are read ahead, files side by side, and a read may outlast a loop that ends early.
	Workers int

	// InTurn keeps workers from opening an input before the last has been read to its end.
	InTurn bool

	// BeforeWait, if set, is called on the loop's goroutine before it waits for
	// input. It is the moment to flush output.
	BeforeWait func()
}

// NewDecoder returns a Decoder for one input, named "-". It does not close r.
func NewDecoder(r io.Reader) *Decoder {
	open := func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
	return &Decoder{Inputs: []Input{{Input: wire.Input{Name: "-"}, Open: open}}}
}

// Events yields each event as soon as its line is complete, or else a
// *LineError or an *InputError. Neither ends the loop. An event is on loan until
// the loop moves on.
func (d *Decoder) Events() iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		blocks := d.serial
		if d.Workers > 1 && !d.InTurn && d.readsByFile() {
			blocks = d.byFile
		} else if d.Workers > 1 {
			blocks = d.parallel
		}
		j := joiner{verbatim: d.Verbatim, yield: yield, trackers: newTrackers()}
		for b := range blocks {
			if !j.deliver(b) {
				return
			}
			if b.lines.release(&b.frame) {
				b.Batch, b.salvager = dialect.Batch{Omit: d.Omit}, salvager{} // they may have grown as large as the line
			}
		}
	}
}

// serial yields blocks with their first batch decoded.
func (d *Decoder) serial(yield func(*block) bool) {
	f, b := newFramer(d.Inputs, d.Verbatim), d.newBlock()
	defer f.close()
	for d.beforeWait(); f.fill(&b.frame); d.beforeWait() {
		b.start()
		if !yield(b) {
			return
		}
	}
}

func (d *Decoder) newBlock() *block {
	return &block{verbatim: d.Verbatim, Batch: dialect.Batch{Omit: d.Omit}, ready: make(chan struct{}, 1)}
}

func (d *Decoder) beforeWait() {
	if d.BeforeWait != nil {
		d.BeforeWait()
	}
}
