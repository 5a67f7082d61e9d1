package mask

import (
	"strings"
)

// A span is the range of bytes text[start:end].
type span struct{ start, end int }

// A scanner finds the secrets in the text that has arrived so far. Its rules read ahead only
// through its methods, which note when an answer depends on text still to come. So one set of
// rules serves whole texts and streams.
type scanner struct {
	index  *index
	text   string
	isOpen bool // more text may come

	spans   []span   // in no order
	values  []string // those that were named, and are to be hidden elsewhere too
	long    span     // the last long value, inside which no other is looked for
	starved bool     // the rule in hand has met the open end
	// What may change with more text: the scan is to go on from resume, and what
	// lies before hold is decided.
	resume, hold int
}

// scan tries the rules, and the known values, at each place from resume on. The
// masker must be locked.
func (s *scanner) scan(m *Masker) {
	from, x, starts := s.resume, s.index, m.starts()
	s.resume, s.hold = len(s.text), len(s.text)
	for at := starts.next(s.text, from); at < len(s.text); at = starts.next(s.text, at+1) {
		for _, r := range x.rules[s.text[at]|0x20] {
			switch {
			case !r.isShape && s.hasFolded(at, r.start):
				r.try(s, at)
			case r.isShape && s.text[at] == r.start[0] && s.startsWord(at):
				if s.has(at, r.start) {
					r.try(s, at)
				}
				s.hide(at, at) // if it is starved
			}
			s.settle(at)
		}
		for ; len(s.values) > 0; s.values = s.values[1:] {
			m.remember(s.values[0])
		}
		if end := m.knownAt(s, at); end > 0 || s.starved {
			s.hide(at, end)
			s.settle(at)
		}
	}
}

// settle ends a rule that began at a place.
func (s *scanner) settle(at int) {
	if s.starved {
		s.resume, s.starved = min(s.resume, at), false
	}
}

// hide takes a secret, or with a starved rule what may become one.
func (s *scanner) hide(start, end int) {
	if s.starved {
		s.hold = min(s.hold, start)
	} else if end > start {
		s.spans = append(s.spans, span{start, end})
	}
}

// at returns a byte of the text, or 0 past its end.
func (s *scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	s.starved = s.isOpen
	return 0
}

func (s *scanner) has(i int, want string) bool {
	rest := s.text[min(i, len(s.text)):]
	if len(rest) < len(want) && strings.HasPrefix(want, rest) {
		s.starved = s.isOpen
	}
	return strings.HasPrefix(rest, want)
}

// hasFolded is has in any letter case, for a want in small letters.
func (s *scanner) hasFolded(i int, want string) bool {
	for j := range len(want) {
		if !isFolded(s.at(i+j), want[j]) {
			return false
		}
	}
	return true
}

func isFolded(b, want byte) bool { return b == want || upper.has(b) && b|0x20 == want }

// skip returns the end of up to limit bytes of a class.
func (s *scanner) skip(i int, c class, limit int) int {
	text, end := s.text, i+limit
	for ; i < end; i++ {
		if uint(i) >= uint(len(text)) {
			s.starved = s.isOpen
			break
		}
		if !c.has(text[i]) {
			break
		}
	}
	return i
}

// maxLookBack is how far before a rule's start a scanner reads.
const maxLookBack = 64

// startsWord reports whether no letter or digit comes before a place, but one of an escape
// such as \n, %20, \u0020 or ESC[1m.
func (s *scanner) startsWord(at int) bool {
	before := s.text[max(0, at-16):at]
	fromEnd := func(n int, want string) bool {
		return len(before) >= n && strings.HasPrefix(before[len(before)-n:], want)
	}
	return before == "" || !alphanumeric.has(before[len(before)-1]) || fromEnd(2, `\`) || fromEnd(3, "%") || fromEnd(4, `\x`) || fromEnd(6, `\u`) ||
		before[len(before)-1] == 'm' && strings.HasSuffix(strings.TrimRight(before[:len(before)-1], "0123456789;"), "[")
}
