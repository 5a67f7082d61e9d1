// Package decode reads the NDJSON that a coding agent prints, and turns it into events that have the
// same form for every agent. It supports Cursor's CLI, Claude Code, Codex, pi and OpenCode.
//
// To read one stream, call [NewDecoder]. To read files and folders, set a [Decoder]'s Inputs from
// [Files.Inputs]. Most programs then pass the Decoder to dedup.Events, which removes duplicate text
// and pairs each tool call with its result. Use [Decoder.Events] directly only if you want the events
// as the agent sent them, duplicates included.
//
// The Decoder also reads a stream in the forms in which people save it: gzipped, with CRLF or a
// byte-order mark, in UTF-16, behind prefixes or escape codes, or reformatted by jq.
//
// Every line is validated in full. Once its buffers have grown, the Decoder allocates nothing for a
// delta, which is a small piece of text that an agent prints while it is still writing a message.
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
	// Members, unless nil, lists all of an object's members, so that a query need not scan the JSON again.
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

	// Verbatim turns every JSON value into an event, even a value that no agent prints. An input is
	// then never refused for being in an unsupported format or for having no events.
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

	// BeforeWait, if set, is called on the goroutine of the caller's loop before the Decoder waits for
	// input. Use it to flush buffered output.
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
