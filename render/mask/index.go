package mask

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/cstream/cstream/internal/vector"
)

// A rule is tried wherever its start stands: in any letter case, or for a shape exactly and
// at the start of a word.
type rule struct {
	start   string
	try     func(s *scanner, at int)
	isName  bool // its start must end a word
	isShape bool // what it finds hides itself anywhere, so need not be remembered
}

// An index finds the places where a rule may apply.
type index struct {
	rules      [256][]rule      // by their first byte, folded
	teachers   [256][]rule      // those of them that are no shapes
	separators [256][]separator // by their first sign, folded, or at 0 if they have none
	starts     filter           // of the rules
	teaches    *vector.Sieve    // of the rules that are no shapes
}

// A separator that starts with ~ has the first letter of the word after that.
type separator struct {
	pattern
	word byte
}

// rules is made when it is first needed, since most commands mask nothing.
var rules = sync.OnceValue(newIndex)

func newIndex() *index {
	x := new(index)
	var teaching []string
	add := func(r rule) {
		x.rules[r.start[0]|0x20] = append(x.rules[r.start[0]|0x20], r)
		if x.starts.add(r.start); !r.isShape {
			teaching = append(teaching, r.start)
			x.teachers[r.start[0]|0x20] = append(x.teachers[r.start[0]|0x20], r)
		}
	}
	for _, n := range names {
		// A word such as apikey is found by its end.
		if !slices.ContainsFunc(names, func(other name) bool { return other != n && strings.HasSuffix(n.word, other.word) }) {
			add(rule{start: n.word, isName: true, try: func(s *scanner, at int) { s.named(at, len(n.word)) }})
		}
	}
	for _, p := range separators {
		next, sign := separator{pattern: p}, byte(0)
		if rest := strings.TrimLeft(p.text, "Q _"); strings.HasPrefix(rest, "~") {
			next.word = rest[1] | 0x20
		} else if rest != "" && rest[0] != 'T' {
			sign = rest[0] | 0x20
		}
		x.separators[sign] = append(x.separators[sign], next)
	}
	for _, c := range contexts {
		add(rule{start: c.text[:strings.IndexAny(c.text+"*", "*_")], try: func(s *scanner, at int) { s.inContext(at, c) }})
	}
	for _, shape := range shapes {
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			add(rule{start: prefix, isShape: true, try: func(s *scanner, at int) { s.token(at, prefix, shape.size, shape.class) }})
		}
	}
	add(rule{start: "://", try: (*scanner).url})
	add(rule{start: "eyJ", isShape: true, try: (*scanner).webToken})
	add(rule{start: keyBegin, isShape: true, try: (*scanner).privateKey})
	x.teaches = vector.NewSieve(teaching)
	return x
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
