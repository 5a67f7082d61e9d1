package dialect

import (
	"bytes"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A deltaTemplate is a fast path for text deltas. Consecutive delta lines usually differ only in
// their text and in a stamp, which is a timestamp or an id. The template holds the rest of the
// last delta that was parsed in full, because comparing those bytes is cheaper than parsing
// them. A matching line has the form
//
//	head TEXT" middle STAMP tail
//
// The events made from a template must be the same as Dialect.Parse would give.
type deltaTemplate struct {
	event wire.Event
	first int // the index in Batch.Events of the first of the current consecutive deltas
	// head ends with the opening quote of the text. If the stamp is a time, only its last eight
	// digits may differ. Its leading digits are then the end of middle, and timeBase is their
	// value in milliseconds. If the stamp is a string, timeBase is 0.
	head, middle, tail []byte
	timeBase           int64
	omitted            bool // the caller has asked to omit this kind of text
}

// ExpectMore makes the current line the template for AddExpected. The line must have given
// exactly one event. The lines that follow may differ from it in two values. The first is text,
// a string that becomes the event's Text if the event has any. The second is stamp, which is
// either the event's Time in Unix milliseconds or a string that is ignored.
//
// ExpectMore does nothing if the values have other types, or if stamp comes before text.
func (b *Batch) ExpectMore(text, stamp rawjson.Value) {
	ev := &b.Events[len(b.Events)-1]
	// The values are slices of the same array as Raw, so the difference in capacity is the
	// offset.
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
	b.template = deltaTemplate{
		event:    *ev,
		head:     ev.Raw[:textAt+1],
		middle:   ev.Raw[textAt+len(text.JSON()) : stampAt],
		tail:     ev.Raw[stampEnd:],
		timeBase: timeBase,
		omitted:  b.omits(ev.Kind),
		first:    len(b.Events) - 1,
	}
}

// AddExpected adds the events of consecutive lines that match the template set by ExpectMore.
// lines must be the text that b.Tree has loaded. The first line begins at offset start and has
// the given line number. AddExpected consumes at most limit lines. It returns how many it
// consumed, and the offset of the next line.
//
// If the text of the deltas is omitted, only the first and the last of consecutive deltas are
// kept, for their timestamps.
func (b *Batch) AddExpected(lines []byte, start, number, limit int) (count, next int) {
	t := &b.template
	for ; count < limit && t.head != nil && bytes.HasPrefix(lines[start:], t.head); count++ {
		textAt := start + len(t.head)
		textEnd := b.Tree.SkipString(textAt - 1)
		stampAt := textEnd + len(t.middle)
		if stampAt >= len(lines) || !bytes.Equal(lines[textEnd:stampAt], t.middle) {
			break
		}
		var stamp time.Time
		stampEnd := stampAt + 8
		if t.timeBase == 0 {
			stampEnd = b.Tree.SkipString(stampAt)
		} else if ms, ok := rawjson.EightDigits(lines[stampAt:]); ok {
			stamp = time.UnixMilli(t.timeBase + ms)
		} else {
			break
		}
		end := stampEnd + len(t.tail)
		if end >= len(lines) || lines[end] != '\n' || !bytes.Equal(lines[stampEnd:end], t.tail) {
			break
		}

		ev := &b.Events[len(b.Events)-1]
		if ev.Detail != t.event.Detail || ev.Line != number+count-1 {
			t.first = len(b.Events) // other lines came in between, so this delta starts a new series
		}
		if replaces := t.omitted && len(b.Events)-1 > t.first; !replaces {
			ev = extend(&b.Events)
			ev.Kind, ev.Partial, ev.SessionID, ev.Detail = t.event.Kind, t.event.Partial, t.event.SessionID, t.event.Detail
		}
		ev.Line, ev.Raw, ev.Time = number+count, lines[start:end], stamp
		if t.event.Text != nil {
			b.setText(ev, lines[textAt:textEnd-1])
		}
		start = end + 1
	}
	return count, start
}
