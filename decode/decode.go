// Package decode turns the NDJSON that a coding agent prints into events that have the same
// form for every agent. It reads Cursor's CLI, Claude Code and Codex, and validates all of
// every line. Once its buffers have grown, it allocates nothing for a delta.
//
// It also reads a stream as people save it: gzipped, with CRLF or a byte-order
// mark, in UTF-16, behind prefixes or escape codes, or reformatted by jq.
//
// Events are not deduplicated: if the agent repeats some text, so do the events. Most programs
// should read them through package dedup, which removes the repeats.
package decode

import (
	"io"
	"iter"
	"os"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// An Event is one item of a stream, such as a delta or a tool call. See [wire.Event].
type Event = wire.Event

// The kinds of Event that begin and end a run. Package wire has the other kinds.
const (
	Init   = wire.Init
	Result = wire.Result
)

// A Value is a JSON value and the place that it came from. The JSON is valid, is in valid
// UTF-8, and has no white space around it. The slices belong to the code that made the Value,
// which may reuse them.
type Value struct {
	Source string
	Line   int
	JSON   []byte
	// Members, unless nil, lists all of an object's members, which saves a
	// query from scanning JSON again.
	Members []wire.Member
}

// An Input is one stream to decode. The Decoder opens it only when it is about to read it.
//
// A Read that returns 0 and no error means that the writer has paused. If the last line is
// complete except for its newline, it is then decoded at once.
type Input struct {
	wire.Input
	Open func() (io.ReadCloser, error)
	File os.FileInfo // nil if the input is not a file
}

// A Decoder reads events from its inputs, in order. Set its fields before
// calling Events.
type Decoder struct {
	Inputs []Input

	// Verbatim turns every JSON value into an event, even a value that no agent prints. No
	// input is then refused for being foreign or for having no events.
	Verbatim bool

	// Omit names the parts of the stream that the caller does not need.
	Omit wire.Omit

	// Workers is how many goroutines decode. If it is below 2, the caller's goroutine does all
	// the work. Otherwise inputs are read ahead, several files may be read at once, and a read
	// may still be in progress after the caller has left the loop.
	Workers int

	// InTurn keeps workers from opening an input until the previous input has been read to its
	// end.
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

// Events yields each event as soon as its line is complete. An error is a *LineError or an
// *InputError, and does not end the loop. An event is valid only until the next iteration.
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
			if len(b.data) > hugeLine {
				b.Batch, b.salvager = dialect.Batch{Omit: d.Omit}, salvager{}
			}
			b.lines.release(&b.frame)
		}
	}
}

// serial reads on the caller's goroutine, and yields each block with its first batch decoded.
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
