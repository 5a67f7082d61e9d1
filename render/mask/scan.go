package mask

import (
	"strings"
)

// A span is the range of bytes text[start:end].
type span struct{ start, end int }

// A scanner finds the secrets in the text that has arrived so far. Rules read ahead only through
// the scanner's methods, which set needsMoreInput when an answer depends on text that has not
// arrived. The same rules can therefore serve complete texts and streams.
type scanner struct {
	index  *index
	text   string
	isOpen bool // more text may come

	spans          []span   // the secrets found, unsorted
	learned        []string // named values that are to be masked elsewhere too
	longValue      span     // the last long value; no other value is looked for inside it
	needsMoreInput bool     // the current rule tried to read past the end of an open text

	resumeAt int // where the next scan starts, once more text has arrived
	holdFrom int // text from here on may yet turn out to be a secret
}

// scan tries the rules and the known values at each position from resumeAt on. The masker must be
// locked.
func (s *scanner) scan(m *Masker) {
	from, x, starts := s.resumeAt, s.index, m.loadFilter()
	s.resumeAt, s.holdFrom = len(s.text), len(s.text)
	for at := starts.next(s.text, from); at < len(s.text); at = starts.next(s.text, at+1) {
		rules := x.rules[s.text[at]|0x20]
		for i := range rules {
			switch r := &rules[i]; {
			case at+1 < len(s.text) && s.text[at+1]|0x20 != r.start[1]|0x20:
				continue
			case !r.isShape && s.hasFolded(at, r.start):
				r.try(s, at)
			case r.isShape && s.text[at] == r.start[0] && s.startsWord(at):
				if s.has(at, r.start) {
					r.try(s, at)
				}
				s.hide(at, at) // holds the text back if it ends in a partial prefix
			}
			s.endRule(at)
		}
		for ; len(s.learned) > 0; s.learned = s.learned[1:] {
			m.remember(s.learned[0])
		}
		if end := m.knownAt(s, at); end > 0 || s.needsMoreInput {
			s.hide(at, end)
			s.endRule(at)
		}
	}
	if s.isOpen {
		s.holdDSN()
	}
}

// endRule finishes a rule that was tried at position at. If the rule needed more input, the next scan
// tries that position again.
func (s *scanner) endRule(at int) {
	if s.needsMoreInput {
		s.resumeAt, s.needsMoreInput = min(s.resumeAt, at), false
	}
}

// hide records text[start:end] as a secret. If the current rule needs more input, hide instead
// holds back the text from start on.
func (s *scanner) hide(start, end int) {
	if s.needsMoreInput {
		s.holdFrom = min(s.holdFrom, start)
	} else if end > start {
		s.spans = append(s.spans, span{start, end})
	}
}

// byteAt returns the byte at i, or 0 past the end of the text.
func (s *scanner) byteAt(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	s.needsMoreInput = s.isOpen
	return 0
}

// has reports whether want occurs at i.
func (s *scanner) has(i int, want string) bool {
	rest := s.text[min(i, len(s.text)):]
	if len(rest) < len(want) && strings.HasPrefix(want, rest) {
		s.needsMoreInput = s.isOpen
	}
	return strings.HasPrefix(rest, want)
}

// hasFolded is like has, but ignores letter case. want must be in lower case.
func (s *scanner) hasFolded(i int, want string) bool {
	for j := range len(want) {
		if !isFolded(s.byteAt(i+j), want[j]) {
			return false
		}
	}
	return true
}

func isFolded(b, want byte) bool { return b == want || upper.has(b) && b|0x20 == want }

// skip returns the position after the bytes of class c that start at i. It skips at most limit
// bytes.
func (s *scanner) skip(i int, c class, limit int) int {
	text, end := s.text, i+limit
	for ; i < end; i++ {
		if uint(i) >= uint(len(text)) {
			s.needsMoreInput = s.isOpen
			break
		}
		if !c.has(text[i]) {
			break
		}
	}
	return i
}

// maxLookBack is how far before a rule's start a scanner reads, except in a DSN.
const maxLookBack = 64

// startsWord reports whether a word can start at position at. A word cannot start after a letter or
// digit, unless that character ends an escape such as \n, %20, \u0020 or ESC[1m.
func (s *scanner) startsWord(at int) bool {
	before := s.text[max(0, at-16):at]
	fromEnd := func(n int, want string) bool {
		return len(before) >= n && strings.HasPrefix(before[len(before)-n:], want)
	}
	return before == "" || !alphanumeric.has(before[len(before)-1]) ||
		fromEnd(2, `\`) || fromEnd(3, "%") || fromEnd(4, `\x`) || fromEnd(6, `\u`) || endsInColorCode(before)
}

func endsInColorCode(s string) bool {
	code, ok := strings.CutSuffix(s, "m")
	return ok && strings.HasSuffix(strings.TrimRight(code, "0123456789;"), "[")
}
