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
		head:        ev.Raw[:textAt],
		middle:      ev.Raw[textAt+len(text.JSON()) : stampAt],
		tail:        ev.Raw[stampAt+len(stamp.JSON()):],
		stampIsTime: !ev.Time.IsZero(),
		omitted:     b.omits(ev.Kind),
		first:       len(b.Events) - 1,
	}
}

// AddExpected adds the event of the first of lines if that has the expected
// shape, and returns the line's size with its newline. Otherwise it returns 0.
// Of a row of omitted deltas only the first and the last are kept, for their times.
func (b *Batch) AddExpected(number int, lines []byte) int {
	sh := &b.shape
	rest, ok := bytes.CutPrefix(lines, sh.head)
	if !ok || sh.head == nil {
		return 0
	}
	text, rest := rawjson.CutString(rest)
	rest, ok = bytes.CutPrefix(rest, sh.middle)
	if !ok || text == nil {
		return 0
	}
	stamp, rest := sh.cutStamp(rest)
	rest, ok = bytes.CutPrefix(rest, sh.tail)
	if !ok || len(rest) == 0 || rest[0] != '\n' {
		return 0
	}
	ev := &b.Events[len(b.Events)-1]
	if ev.Detail != sh.model.Detail || ev.Line != number-1 {
		sh.first = len(b.Events) // other lines have come between, so this begins a row
	}
	if replaces := sh.omitted && len(b.Events)-1 > sh.first; !replaces {
		ev = extend(&b.Events)
		ev.Kind, ev.Partial, ev.SessionID, ev.Detail = sh.model.Kind, sh.model.Partial, sh.model.SessionID, sh.model.Detail
	}
	ev.Line, ev.Raw, ev.Time = number, lines[:len(lines)-len(rest)], stamp
	if sh.model.Text != nil {
		b.setText(ev, text)
	}
	return len(ev.Raw) + 1
}

// cutStamp returns the stamp that src starts with, and what follows or else nil.
func (sh *shape) cutStamp(src []byte) (time.Time, []byte) {
	if !sh.stampIsTime {
		_, rest := rawjson.CutString(src)
		return time.Time{}, rest
	}
	ms, size := rawjson.Digits(src)
	if size == 0 || ms > MaxTime {
		return time.Time{}, nil
	}
	return time.UnixMilli(ms), src[size:]
}
