package dialect

import (
	"bytes"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A shape is the last delta that was parsed in full, less its text and its
// stamp. Deltas come in long rows that differ in nothing else, and comparing the
// rest is cheaper than parsing it. The result must agree with Dialect.Parse.
type shape struct {
	model              wire.Event
	first              int // the place in the batch of the first delta of the current row
	head, middle, tail []byte
	stampIsTime        bool
	omitted            bool // its text is of no use to the caller
}

// ExpectMore says that the current line gave one event, and that the next lines
// may differ from it only in two values. The string text is the event's Text,
// if it has any. After it comes stamp: the event's Time in Unix milliseconds, or
// a string that means nothing.
func (b *Batch) ExpectMore(text, stamp rawjson.Value) {
	ev := &b.Events[len(b.Events)-1]
	// Slices of one array end together, so capacities give their offsets.
	textAt, stampAt := cap(ev.Raw)-cap(text.JSON()), cap(ev.Raw)-cap(stamp.JSON())
	if !text.IsString() || !stamp.Present() || stampAt < textAt {
		return
	}
	ev.Members = nil // they would be wrong for the deltas that share this Detail
	b.shape = shape{
		model:       *ev,
		head:        ev.Raw[:textAt+1],
		middle:      ev.Raw[textAt+len(text.JSON()) : stampAt],
		tail:        ev.Raw[stampAt+len(stamp.JSON()):],
		stampIsTime: !ev.Time.IsZero(),
		omitted:     b.omits(ev.Kind),
		first:       len(b.Events) - 1,
	}
}

// AddExpected adds the event of the line at a place in the lines that the Tree has loaded, if
// it has the expected shape, and returns where the next line starts. Otherwise it returns 0.
// Of a row of omitted deltas only the first and the last are kept, for their times.
func (b *Batch) AddExpected(number int, lines []byte, start int) (next int) {
	sh := &b.shape
	if sh.head == nil || !bytes.HasPrefix(lines[start:], sh.head) {
		return 0
	}
	textAt := start + len(sh.head) // the head ends with the text's first quote
	textEnd := b.Tree.SkipString(textAt - 1)
	if textEnd > len(lines) || !bytes.HasPrefix(lines[textEnd:], sh.middle) {
		return 0
	}
	stamp, end := b.stampAt(lines, textEnd+len(sh.middle))
	if len(lines)-end <= len(sh.tail) || lines[end+len(sh.tail)] != '\n' || !bytes.HasPrefix(lines[end:], sh.tail) {
		return 0
	}
	end += len(sh.tail)

	ev := &b.Events[len(b.Events)-1]
	if ev.Detail != sh.model.Detail || ev.Line != number-1 {
		sh.first = len(b.Events) // other lines have come between, so this begins a row
	}
	if replaces := sh.omitted && len(b.Events)-1 > sh.first; !replaces {
		ev = extend(&b.Events)
		ev.Kind, ev.Partial, ev.SessionID, ev.Detail = sh.model.Kind, sh.model.Partial, sh.model.SessionID, sh.model.Detail
	}
	ev.Line, ev.Raw, ev.Time = number, lines[start:end], stamp
	if sh.model.Text != nil {
		b.setText(ev, lines[textAt:textEnd-1])
	}
	return end + 1
}

// stampAt returns the stamp at a place in lines, and where it ends. If there is none, no room
// is left after that.
func (b *Batch) stampAt(lines []byte, start int) (stamp time.Time, end int) {
	if b.shape.stampIsTime {
		if ms, size := rawjson.Digits(lines[start:]); size > 0 && ms <= MaxTime {
			return time.UnixMilli(ms), start + size
		}
		return time.Time{}, len(lines)
	}
	return time.Time{}, b.Tree.SkipString(start)
}
