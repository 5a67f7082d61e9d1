package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/internal/agents"
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// maxBatch bounds the events held at once, however short the lines are.
const maxBatch = 1024

// A block is a row of whole lines from one input. It needs nothing from the
// blocks before it, so blocks can be decoded side by side.
type block struct {
	frame
	verbatim bool
	ready    chan struct{} // signals a block that a worker has decoded

	dialect.Batch // its events count their lines from the block's start
	faults        []fault
	salvager

	text    []byte // data in valid UTF-8, which the batch's Tree has loaded
	next    int    // where its next line starts
	line    int    // lines taken from it so far
	notUTF8 int    // the first line that is not, or 0
}

// A fault is an error in a line, and the index of the event that it comes before.
type fault struct {
	before, line int
	err          error
}

// start decodes the first batch of a newly filled block.
func (b *block) start() {
	b.text, b.next, b.line, b.several, b.notUTF8 = b.data, 0, 0, nil, 0
	if b.Tree.Load(b.text); !b.Tree.ValidUTF8() {
		for line := range bytes.Lines(b.data) {
			b.notUTF8++
			if !utf8.Valid(line) {
				break
			}
		}
		b.text = bytes.Map(func(r rune) rune { return r }, b.data) // writes U+FFFD for bad bytes
		b.Tree.Load(b.text)
	}
	b.nextBatch()
}

func (b *block) done() bool { return b.next >= len(b.text) && b.several == nil }

// newlines returns how many lines a block that is done has ended.
func (b *block) newlines() int {
	if b.last || len(b.data) == 0 || b.data[len(b.data)-1] == '\n' {
		return b.line
	}
	return b.line - 1
}

// nextBatch replaces the block's events with those that follow them.
func (b *block) nextBatch() {
	b.Reset()
	b.salvaged.Recycle()
	b.faults = b.faults[:0]
	for len(b.Events)+len(b.faults) < maxBatch && !b.done() {
		if b.several != nil {
			b.nextOfSeveral()
		} else {
			b.nextLine()
		}
	}
}

func (b *block) nextLine() {
	if b.line >= b.notUTF8 { // or else that line's fault has yet to find its place
		count, next := b.AddExpected(b.text, b.next, b.line+1, maxBatch-len(b.Events))
		if b.line, b.next = b.line+count, next; count > 0 {
			return
		}
	}
	if b.line++; b.line == b.notUTF8 {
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
