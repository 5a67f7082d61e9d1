package dialect

import (
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A Batch holds the events of several lines, and the memory that those events point to. Dialects
// add events to it. Once its buffers have grown, it allocates nothing.
type Batch struct {
	Omit   wire.Omit
	Events []wire.Event
	// Line holds the fields that every event of the current line starts with. A dialect sets
	// SessionID, Time and Partial here before it adds an event.
	Line wire.Event

	Tree  rawjson.Tree // the parsed current line
	Inner rawjson.Tree // for parsing JSON that is nested in a string

	details  []wire.Detail
	calls    []wire.Call
	endings  []wire.Ending
	shares   []wire.Share
	members  []rawjson.Member
	buffer   []byte
	template deltaTemplate
}

// Reset empties the batch and reuses its memory. All earlier events become invalid.
func (b *Batch) Reset() {
	b.Tree.Recycle()
	b.Inner.Recycle()
	b.Events, b.details, b.calls, b.endings = b.Events[:0], b.details[:0], b.calls[:0], b.endings[:0]
	b.shares, b.members, b.buffer = b.shares[:0], b.members[:0], b.buffer[:0]
	b.template = deltaTemplate{}
}

// Begin starts a new line, given its number and its text.
func (b *Batch) Begin(number int, raw []byte) {
	l := &b.Line
	l.Line, l.Raw, l.Detail = number, raw, extend(&b.details)
	l.SessionID, l.Time, l.Partial = nil, time.Time{}, false
}

// maxMembers is the most members that ListMembers lists. A line with more gets no list.
const maxMembers = 32

// ListMembers sets Members on the last event of the current line, if a query is likely to see
// the line. It skips a line that became the delta template: later deltas share that line's
// Detail, and the list would be wrong for them.
func (b *Batch) ListMembers(line rawjson.Value) {
	if b.Omit.Has(wire.OmitLines) || b.Line.Partial || b.template.event.Detail == b.Line.Detail {
		return
	}
	first := len(b.members)
	b.members = line.AppendMembers(b.members, maxMembers)
	if len(b.members) > first {
		b.Line.Members = b.members[first:]
	}
}

// Add adds an event for the current line. The returned pointer is valid until the next event is
// added.
func (b *Batch) Add(kind wire.Kind) *wire.Event {
	n := len(b.Events)
	ev, l := extend(&b.Events), &b.Line
	ev.Kind, ev.Line, ev.Raw, ev.Detail = kind, l.Line, l.Raw, l.Detail
	ev.SessionID, ev.Time, ev.Partial = l.SessionID, l.Time, l.Partial
	if n > 0 && b.Events[n-1].Detail == b.Line.Detail {
		b.Events[n-1].More = true
		ev.Detail = extend(&b.details)
		ev.Agent, ev.HasThinking = b.Line.Agent, b.Line.HasThinking
		b.Line.Detail = ev.Detail
	}
	return ev
}

// AddText adds an event and sets its Text, unless text of that kind is omitted.
func (b *Batch) AddText(kind wire.Kind, text rawjson.Quoted) *wire.Event {
	ev := b.Add(kind)
	if !b.omits(kind) {
		b.setText(ev, text)
	}
	return ev
}

// omits reports whether the caller has asked to omit the text of this kind of event.
func (b *Batch) omits(kind wire.Kind) bool {
	switch kind {
	case wire.Delta, wire.Message, wire.Block, wire.MaybeDelta, wire.Flush:
		return b.Omit.Has(wire.OmitText)
	case wire.Thinking, wire.Thought, wire.ThinkingEnded:
		return b.Omit.Has(wire.OmitThinking)
	}
	return false
}

func (b *Batch) setText(ev *wire.Event, text rawjson.Quoted) {
	ev.Text = b.Tree.Unquote(text)
	if len(ev.Text) != len(text) {
		ev.LowHalf, ev.HighHalf = text.Halves()
	}
}

// AddCall adds an event about a tool call, and returns its Call. The caller must fill in the
// Call before adding another.
func (b *Batch) AddCall(kind wire.Kind) *wire.Call {
	ev := b.Add(kind)
	ev.Call = extend(&b.calls)
	return ev.Call
}

// AddResult adds a Result with an empty Ending.
func (b *Batch) AddResult() *wire.Event { return b.addEnding(wire.Result) }

// AddSpent adds a Spent event with one share.
func (b *Batch) AddSpent(s wire.Share) *wire.Event {
	ev := b.addEnding(wire.Spent)
	ev.Ending.Shares = b.AppendShare(nil, s)
	return ev
}

func (b *Batch) addEnding(kind wire.Kind) *wire.Event {
	ev := b.Add(kind)
	ev.Ending = extend(&b.endings)
	return ev
}

// AppendShare appends s to list, in the batch's memory. list must be empty, or be the result of
// the latest call to AppendShare.
func (b *Batch) AppendShare(list []wire.Share, s wire.Share) []wire.Share {
	b.shares = append(b.shares, s)
	return slices.Clip(b.shares[len(b.shares)-len(list)-1:])
}

// Join concatenates parts in the batch's memory.
func (b *Batch) Join(parts ...[]byte) []byte {
	start := len(b.buffer)
	for _, part := range parts {
		b.buffer = append(b.buffer, part...)
	}
	return slices.Clip(b.buffer[start:])
}

// Bytes copies a string into the batch's memory.
func (b *Batch) Bytes(s string) []byte {
	start := len(b.buffer)
	b.buffer = append(b.buffer, s...)
	return slices.Clip(b.buffer[start:])
}

// ContentText is like the function ContentText, but builds the text in the batch's memory.
func (b *Batch) ContentText(v rawjson.Value) []byte {
	start := len(b.buffer)
	b.buffer = appendContent(b.buffer, start, v)
	return slices.Clip(b.buffer[start:])
}

// extend adds a zero element to a slice, and returns a pointer to the element. The built-in
// append would build the element elsewhere and then copy it, which stalls the CPU on every line.
func extend[T any](s *[]T) *T {
	n := len(*s)
	*s = slices.Grow(*s, 1)[:n+1]
	var zero T
	(*s)[n] = zero
	return &(*s)[n]
}
