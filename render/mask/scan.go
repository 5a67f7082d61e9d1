package mask

import (
	"encoding/binary"
	"slices"
	"strings"
)

// A span is the range of bytes text[start:end].
type span struct{ start, end int }

// A scanner finds the secrets in the text that has arrived so far. Its rules read ahead only
// through its methods, which note when an answer depends on text still to come. So one set of
// rules serves whole texts and streams.
type scanner struct {
	masker    *Masker
	text      string
	isOpen    bool // more text may come
	isEscaped bool // it is JSON, in which \n ends a line

	spans   []span // in no order
	long    span   // the last long value, inside which no other is looked for
	starved bool   // the rule in hand has met the open end
	// What may change with more text: the scan is to go on from resume, and what
	// lies before hold is decided.
	resume, hold int
}

// A rule is tried wherever its start stands: in any letter case, or for a shape exactly and
// at the start of a word.
type rule struct {
	start   string
	try     func(s *scanner, at int)
	isShape bool // what it finds hides itself anywhere, so need not be remembered
}

// An index finds the places where a rule may apply.
type index struct {
	rules      [256][]rule // by their first byte, folded
	teachers   [256][]rule // those of them that are no shapes
	separators []separator
	all        filter // of the rules and the known values
	teaches    filter // of the rules that are no shapes
}

// A separator has the first byte of its pattern's own, folded: as its word if that
// follows a ~, and else as its sign.
type separator struct {
	pattern
	sign, word byte
}

func newIndex() *index {
	x := new(index)
	add := func(r rule) {
		x.rules[r.start[0]|0x20] = append(x.rules[r.start[0]|0x20], r)
		if x.all.add(r.start); !r.isShape {
			x.teaches.add(r.start)
			x.teachers[r.start[0]|0x20] = append(x.teachers[r.start[0]|0x20], r)
		}
	}
	for _, n := range names {
		// A word such as apikey is found by its end.
		if !slices.ContainsFunc(names, func(other name) bool { return other != n && strings.HasSuffix(n.word, other.word) }) {
			add(rule{start: n.word, try: func(s *scanner, at int) { s.named(at, len(n.word)) }})
		}
	}
	for _, p := range separators {
		next := separator{pattern: p}
		if rest := strings.TrimLeft(p.text, "Q _"); strings.HasPrefix(rest, "~") {
			next.word = rest[1] | 0x20
		} else if rest != "" && rest[0] != 'T' {
			next.sign = rest[0] | 0x20
		}
		x.separators = append(x.separators, next)
	}
	for _, c := range contexts {
		add(rule{start: c.text[:strings.IndexAny(c.text+"*", "*_")], try: func(s *scanner, at int) { s.inContext(at, c) }})
	}
	for _, shape := range shapes {
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			add(rule{prefix, func(s *scanner, at int) { s.token(at, prefix, shape.size, shape.class) }, true})
		}
	}
	add(rule{"://", (*scanner).url, false})
	add(rule{"eyJ", (*scanner).webToken, true})
	add(rule{keyBegin, (*scanner).privateKey, true})
	return x
}

// scan tries the rules, and the known values, at each place from resume on. The
// masker must be locked.
func (s *scanner) scan() {
	from, x := s.resume, s.masker.index
	s.resume, s.hold = len(s.text), len(s.text)
	for at := x.all.next(s.text, from); at < len(s.text); at = x.all.next(s.text, at+1) {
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
		if end := s.masker.knownAt(s, at); end > 0 || s.starved {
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
		if b := s.at(i + j); b != want[j] && (!upper.has(b) || b|0x20 != want[j]) {
			return false
		}
	}
	return true
}

// skip returns the end of up to limit bytes of a class.
func (s *scanner) skip(i int, c class, limit int) int {
	for end := i + limit; i < end && c.has(s.at(i)); {
		i++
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

// A filter is a set of hashes of the first three bytes of what is looked for, folded. It rules
// out nearly every place in a text.
type filter [1 << 14]uint8

func hash(four uint32) uint32 { return four * 0x9E377900 >> 18 } // the factor drops the fourth byte

func (f *filter) add(start string) {
	f[hash(uint32(start[0])|uint32(start[1])<<8|uint32(start[2])<<16|0x202020)] = 1
}

// next returns the next place that is not ruled out, as the last few never are.
func (f *filter) next(text string, i int) int {
	b := asBytes(text)
	for ; i+8 <= len(b); i += 4 {
		eight := binary.LittleEndian.Uint64(b[i:]) | 0x2020202020202020
		if f[hash(uint32(eight))]|f[hash(uint32(eight>>8))]|f[hash(uint32(eight>>16))]|f[hash(uint32(eight>>24))] != 0 {
			break
		}
	}
	for i+4 <= len(b) && f[hash(binary.LittleEndian.Uint32(b[i:])|0x202020)] == 0 {
		i++
	}
	return i
}
