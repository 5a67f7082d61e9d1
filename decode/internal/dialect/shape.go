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
	model wire.Event
	first int // the place in the batch of the first delta of the current row
	// The head ends with the text's first quote. Of a time only the last eight digits may
	// differ: the others end the middle, and timeBase is what they are worth.
	head, middle, tail []byte
	timeBase           int64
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
	stampEnd, timeBase := stampAt+len(stamp.JSON()), int64(0)
	if ms, size := rawjson.Digits(stamp.JSON()); size > 8 && ms < MaxTime-1e8 && !ev.Time.IsZero() {
		stampAt, timeBase = stampEnd-8, ms-ms%1e8
	} else if !stamp.IsString() || !ev.Time.IsZero() {
		return
	}
	if !text.IsString() || stampAt < textAt {
		return
	}
	b.shape = shape{
		model:    *ev,
		head:     ev.Raw[:textAt+1],
		middle:   ev.Raw[textAt+len(text.JSON()) : stampAt],
		tail:     ev.Raw[stampEnd:],
		timeBase: timeBase,
		omitted:  b.omits(ev.Kind),
		first:    len(b.Events) - 1,
	}
}

// AddExpected adds the events of lines that have the expected shape, at most limit of them,
// from a place in those that the Tree has loaded. The first has the given number. It returns
// how many they were, and where the next line starts. Of a row of omitted deltas only the
// first and the last are kept, for their times.
func (b *Batch) AddExpected(lines []byte, start, number, limit int) (count, next int) {
	sh := &b.shape
	for ; count < limit && sh.head != nil && bytes.HasPrefix(lines[start:], sh.head); count++ {
		textAt := start + len(sh.head)
		textEnd := b.Tree.SkipString(textAt - 1)
		stampAt := textEnd + len(sh.middle)
		if stampAt >= len(lines) || !bytes.Equal(lines[textEnd:stampAt], sh.middle) {
			break
		}
		var stamp time.Time
		stampEnd := stampAt + 8
		if sh.timeBase == 0 {
			stampEnd = b.Tree.SkipString(stampAt)
		} else if ms, ok := rawjson.EightDigits(lines[stampAt:]); ok {
			stamp = time.UnixMilli(sh.timeBase + ms)
		} else {
			break
		}
		end := stampEnd + len(sh.tail)
		if end >= len(lines) || lines[end] != '\n' || !bytes.Equal(lines[stampEnd:end], sh.tail) {
			break
		}

		ev := &b.Events[len(b.Events)-1]
		if ev.Detail != sh.model.Detail || ev.Line != number+count-1 {
			sh.first = len(b.Events) // other lines have come between, so this begins a row
		}
		if replaces := sh.omitted && len(b.Events)-1 > sh.first; !replaces {
			ev = extend(&b.Events)
			ev.Kind, ev.Partial, ev.SessionID, ev.Detail = sh.model.Kind, sh.model.Partial, sh.model.SessionID, sh.model.Detail
		}
		ev.Line, ev.Raw, ev.Time = number+count, lines[start:end], stamp
		if sh.model.Text != nil {
			b.setText(ev, lines[textAt:textEnd-1])
		}
		start = end + 1
	}
	return count, start
}
