package dialect

import (
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// omits reports whether the text of such an event is omitted.
func (b *Batch) omits(kind wire.Kind) bool {
	switch kind {
	case wire.Delta, wire.Message, wire.Block, wire.MaybeDelta, wire.Flush:
		return b.Omit.Has(wire.OmitText)
	case wire.Thinking, wire.Thought, wire.ThinkingEnded:
		return b.Omit.Has(wire.OmitThinking)
	}
	return false
}

// A Batch is the events of some lines, and the memory that they point to. A
// dialect adds to it, and once warm it allocates nothing.
type Batch struct {
	Omit   wire.Omit
	Events []wire.Event
	// Line is what the events of the current line start from. A dialect sets its
	// SessionID, Time and Partial before it adds any.
	Line wire.Event

	Tree  rawjson.Tree // of the current line
	Inner rawjson.Tree // for JSON in a string

	details []wire.Detail
	calls   []wire.Call
	endings []wire.Ending
	shares  []wire.Share
	members []rawjson.Member
	joined  []byte
	shape   shape
}

// Reset ends the loan of all events, and reuses their memory.
func (b *Batch) Reset() {
	b.Tree.Recycle()
	b.Inner.Recycle()
	b.Events, b.details, b.calls, b.endings = b.Events[:0], b.details[:0], b.calls[:0], b.endings[:0]
	b.shares, b.members, b.joined = b.shares[:0], b.members[:0], b.joined[:0]
	b.shape = shape{}
}

// Begin starts on a line.
func (b *Batch) Begin(number int, raw []byte) {
	l := &b.Line
	l.Line, l.Raw, l.Detail = number, raw, extend(&b.details)
	l.SessionID, l.Time, l.Partial = nil, time.Time{}, false
}

// maxMembers keeps a line's list of members small.
const maxMembers = 32

// ListMembers gives the current line's last event its Members, if a query is likely to see
// it. They would be wrong for the deltas that come to share its Detail.
func (b *Batch) ListMembers(line rawjson.Value) {
	if b.Omit.Has(wire.OmitLines) || b.Line.Partial || b.shape.model.Detail == b.Line.Detail {
		return
	}
	first := len(b.members)
	b.members = line.AppendMembers(b.members, maxMembers)
	if len(b.members) > first {
		b.Line.Members = b.members[first:]
	}
}

// Add adds an event of the current line. The pointer holds until the next Add.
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

// AddText adds an event with its Text, unless that is omitted.
func (b *Batch) AddText(kind wire.Kind, text rawjson.Quoted) *wire.Event {
	ev := b.Add(kind)
	if !b.omits(kind) {
		b.setText(ev, text)
	}
	return ev
}

func (b *Batch) setText(ev *wire.Event, text rawjson.Quoted) {
	ev.Text = b.Tree.Unquote(text)
	if len(ev.Text) != len(text) {
		ev.LowHalf, ev.HighHalf = text.Halves()
	}
}

// AddCall adds an event that tells of a call, and returns that Call to fill in
// before the next is added.
func (b *Batch) AddCall(kind wire.Kind) *wire.Call {
	ev := b.Add(kind)
	ev.Call = extend(&b.calls)
	return ev.Call
}

// AddResult adds a Result with an empty Ending.
func (b *Batch) AddResult() *wire.Event {
	ev := b.Add(wire.Result)
	ev.Ending = extend(&b.endings)
	return ev
}

// AppendShare is append for the list of shares that was begun last.
func (b *Batch) AppendShare(list []wire.Share, s wire.Share) []wire.Share {
	b.shares = append(b.shares, s)
	return slices.Clip(b.shares[len(b.shares)-len(list)-1:])
}

// Join returns the parts laid end to end.
func (b *Batch) Join(parts ...[]byte) []byte {
	start := len(b.joined)
	for _, part := range parts {
		b.joined = append(b.joined, part...)
	}
	return slices.Clip(b.joined[start:])
}

// Word returns a word of the dialect's own as bytes.
func (b *Batch) Word(word string) []byte {
	start := len(b.joined)
	b.joined = append(b.joined, word...)
	return slices.Clip(b.joined[start:])
}

// ContentText is the function of that name, in the batch's memory.
func (b *Batch) ContentText(v rawjson.Value) []byte {
	start := len(b.joined)
	b.joined = appendContent(b.joined, start, v)
	return slices.Clip(b.joined[start:])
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
