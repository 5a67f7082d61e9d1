package decode

import (
	"bytes"

	"github.com/cstream/cstream/decode/scan"
)

// A shape is the last delta that was parsed in full, less its text and its
// timestamp. Deltas come in long rows that differ in nothing else, and
// comparing the rest is cheaper than parsing it. The result must agree with
// parser.event.
type shape struct {
	model              Event
	head, middle, tail []byte
}

// learn takes the shape of ev, whose Raw holds text and then stamp.
func (s *shape) learn(ev *Event, text scan.Quoted, stamp []byte) {
	if text == nil || stamp == nil || ev.ModelCallID != nil {
		return
	}
	// Slices of one array end together, so capacities give their offsets.
	textAt, stampAt := cap(ev.Raw)-cap(text), cap(ev.Raw)-cap(stamp)
	if stampAt < textAt {
		return
	}
	ev.members = nil // they would be wrong for the deltas that share this Detail
	*s = shape{
		model:  Event{Kind: ev.Kind, SessionID: ev.SessionID, Detail: ev.Detail},
		head:   ev.Raw[:textAt-1],
		middle: ev.Raw[textAt+len(text)+1 : stampAt],
		tail:   ev.Raw[stampAt+len(stamp):],
	}
}

// repeat fills in ev if the first of lines has the known shape, and returns
// the size of that line with its newline. Otherwise it returns 0.
func (p *parser) repeat(ev *Event, lines []byte) int {
	s := &p.shape
	rest, ok := bytes.CutPrefix(lines, s.head)
	if !ok || s.head == nil || len(rest) == 0 || rest[0] != '"' {
		return 0
	}
	p.Reset(rest)
	text := p.Quoted()
	if rest, ok = bytes.CutPrefix(rest[p.Offset():], s.middle); !ok {
		return 0
	}
	time, size := scan.Digits(rest)
	rest, ok = bytes.CutPrefix(rest[size:], s.tail)
	if !ok || size == 0 || time > maxTime || len(rest) == 0 || rest[0] != '\n' {
		return 0
	}
	ev.Kind, ev.SessionID, ev.Detail = s.model.Kind, s.model.SessionID, s.model.Detail
	ev.Raw, ev.Time = lines[:len(lines)-len(rest)], Int{time, true}
	p.setText(ev, text)
	return len(ev.Raw) + 1
}
