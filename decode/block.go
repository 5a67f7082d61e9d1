package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/internal/agents"
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// maxBatch limits how many events a block holds at once, however short its lines are.
const maxBatch = 1024

// A block is a series of whole lines from one input, which it decodes one batch of events at a
// time. It needs nothing from earlier blocks, so blocks can be decoded in parallel.
type block struct {
	frame
	verbatim bool
	ready    chan struct{} // signals that a worker has decoded the first batch

	dialect.Batch // the events' line numbers are relative to the block's start
	faults        []fault
	salvager

	text         []byte // data, repaired to valid UTF-8 and loaded into the batch's Tree
	next         int    // the offset in text of the next line
	line         int    // how many lines have been decoded
	firstNonUTF8 int    // the number of the first line with invalid UTF-8, or 0
}

// A fault is an error in one line. The field before is the index in the batch of the event that the
// fault is delivered just ahead of.
type fault struct {
	before, line int
	err          error
}

// start decodes the first batch of a newly filled block.
func (b *block) start() {
	b.text, b.next, b.line, b.queued, b.firstNonUTF8 = b.data, 0, 0, nil, 0
	if b.Tree.Load(b.text); !b.Tree.ValidUTF8() {
		for line := range bytes.Lines(b.data) {
			b.firstNonUTF8++
			if !utf8.Valid(line) {
				break
			}
		}
		b.text = bytes.Map(func(r rune) rune { return r }, b.data) // writes U+FFFD for bad bytes
		b.Tree.Load(b.text)
	}
	b.nextBatch()
}

func (b *block) done() bool { return b.next >= len(b.text) && b.queued == nil }

// newlines returns how far a fully decoded block advances the input's line count. A last line
// without its newline counts only if the input ends there.
func (b *block) newlines() int {
	if b.last || len(b.data) == 0 || b.data[len(b.data)-1] == '\n' {
		return b.line
	}
	return b.line - 1
}

// nextBatch replaces the block's events and faults with the next batch.
func (b *block) nextBatch() {
	b.Reset()
	b.salvaged.Recycle()
	b.faults = b.faults[:0]
	for len(b.Events)+len(b.faults) < maxBatch && !b.done() {
		if b.queued != nil {
			b.nextQueuedValue()
		} else {
			b.nextLine()
		}
	}
}

// nextLine decodes the next line. If consecutive lines match the batch's delta template, it decodes
// several at once.
func (b *block) nextLine() {
	if b.line >= b.firstNonUTF8 { // the fast path must not run past the line that gets ErrNotUTF8
		count, next := b.AddExpected(b.text, b.next, b.line+1, maxBatch-len(b.Events))
		if b.line, b.next = b.line+count, next; count > 0 {
			return
		}
	}
	if b.line++; b.line == b.firstNonUTF8 {
		b.addFault(ErrNotUTF8)
	}
	if v, next := b.Tree.ParseLine(b.next); v.IsObject() {
		b.addValue(v)
		b.next = next
		return
	}
	line, _, _ := bytes.Cut(b.text[b.next:], []byte{'\n'})
	b.next += len(line) + 1
	b.salvage(line)
}

func (b *block) addValue(v rawjson.Value) {
	err := agents.Parse(&b.Batch, b.line, v)
	switch {
	case err != nil && b.verbatim:
		b.Begin(b.line, v.JSON())
		b.Add(wire.Other)
	case err != nil:
		b.addFault(err)
	case b.verbatim && b.Events[len(b.Events)-1].Kind == wire.Untyped:
		b.Events[len(b.Events)-1].Kind = wire.Other
	}
}

func (b *block) addFault(err error) { b.faults = append(b.faults, fault{len(b.Events), b.line, err}) }
