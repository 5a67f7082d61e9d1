package decode

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// maxBatch bounds the events held at once, however short the lines are.
const maxBatch = 1024

// A block is a row of whole lines from one input. It needs nothing from the
// blocks before it, so blocks can be decoded side by side.
type block struct {
	frame
	verbatim bool
	ready    chan struct{} // signals a block that a worker has decoded

	parser
	events  []Event // the current batch; Line counts from the block's start
	line    int     // lines taken from rest so far
	rest    []byte  // lines still to decode
	several []byte  // values still to decode on the current line, validated
	notUTF8 int     // the first line that is not, or 0
}

// start decodes the first batch of a newly filled block.
func (b *block) start() {
	b.line, b.rest, b.several, b.notUTF8 = 0, b.data, nil, 0
	if !utf8.Valid(b.data) {
		for line := range bytes.Lines(b.data) {
			if b.notUTF8++; !utf8.Valid(line) {
				break
			}
		}
		b.rest = bytes.Map(func(r rune) rune { return r }, b.data) // writes U+FFFD for bad bytes
	}
	b.nextBatch()
}

func (b *block) done() bool { return len(b.rest) == 0 && len(b.several) == 0 }

// nextBatch replaces b.events with the events that follow them.
func (b *block) nextBatch() {
	b.recycle()
	b.events = b.events[:0]
	for len(b.events) < maxBatch && !b.done() {
		if len(b.several) > 0 {
			b.nextOfSeveral()
			continue
		}
		if b.line++; b.line == b.notUTF8 {
			b.addFault(ErrNotUTF8)
		}
		ev := b.add()
		if size := b.repeat(ev, b.rest); size > 0 {
			b.rest = b.rest[size:]
			continue
		}
		var line []byte
		line, b.rest, _ = bytes.Cut(b.rest, []byte{'\n'})
		if !b.wholeLine(ev, line) {
			b.events = b.events[:len(b.events)-1]
			b.salvage(line)
		}
	}
}

// wholeLine decodes a line that is one JSON object, as the agent prints it.
func (b *block) wholeLine(ev *Event, line []byte) bool {
	if b.Reset(line); b.Peek() != '{' {
		return false
	}
	b.event(ev)
	return b.Err() == nil && b.AtEnd()
}

func (b *block) add() *Event {
	ev := extend(&b.events)
	ev.Line = b.line
	return ev
}

// extend adds a zero element to a slice. Append would build it elsewhere and
// copy it, which stalls on every line.
func extend[T any](s *[]T) *T {
	n := len(*s)
	*s = slices.Grow(*s, 1)[:n+1]
	var zero T
	(*s)[n] = zero
	return &(*s)[n]
}

func (b *block) addFault(err error) {
	ev := b.add()
	ev.Kind, ev.Detail = fault, extend(&b.details)
	ev.err = err
}
