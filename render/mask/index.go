package mask

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/cstream/cstream/internal/vector"
)

// A rule is tried wherever its start occurs, in any letter case. The start of a shape must match
// exactly, and at the start of a word.
type rule struct {
	start   string
	try     func(s *scanner, at int)
	isName  bool   // its start must end a word
	isShape bool   // its matches are recognized anywhere, so they need not be remembered
	third   string // if start has two bytes, the bytes that may follow it
}

// An index finds the positions where a rule may apply. Its arrays are indexed by a byte with its
// case folded, b|0x20.
type index struct {
	rules        [256][]rule      // by the first byte of their start
	namingRules  [256][]rule      // the rules that find values to remember: all but the shapes
	separators   [256][]separator // by their first literal character, or at 0 if that is not fixed
	starts       startFilter      // the starts of all rules
	namingStarts *vector.Sieve    // the starts of namingRules
}

// A separator is a pattern from the separators table, as the index holds it.
type separator struct {
	pattern
	word byte // if the pattern starts with ~, the first letter after the ~; otherwise 0
}

// ruleIndex builds the index on first use, since most commands mask nothing.
var ruleIndex = sync.OnceValue(newIndex)

func newIndex() *index {
	x := new(index)
	var namingStarts []string
	add := func(r rule) {
		if try := r.try; r.third != "" { // the filter lets the end of a text through, so check here too
			r.try = func(s *scanner, at int) {
				b := s.byteAt(at + len(r.start))
				if s.needsMoreInput || strings.IndexByte(r.third, b) >= 0 {
					try(s, at)
				}
			}
		}
		first := r.start[0] | 0x20
		x.rules[first] = append(x.rules[first], r)
		x.starts.addRule(r)
		if !r.isShape {
			namingStarts = append(namingStarts, r.start)
			x.namingRules[first] = append(x.namingRules[first], r)
		}
	}
	for _, n := range names {
		// A word such as apikey needs no rule, because the rule for key finds it.
		if !slices.ContainsFunc(names, func(other name) bool { return other != n && strings.HasSuffix(n.word, other.word) }) {
			r := rule{start: n.word, isName: true, try: func(s *scanner, at int) { s.tryName(at, len(n.word)) }}
			if len(n.word) == 2 {
				r.third = " \t\x1b\"'`\\*]:=>,(_-0123456789"
			}
			add(r)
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
		add(rule{start: c.text[:strings.IndexAny(c.text+"*", "*_")], try: func(s *scanner, at int) { s.tryContext(at, c) }})
	}
	for _, shape := range shapes {
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			add(rule{start: prefix, isShape: true, try: func(s *scanner, at int) { s.tryToken(at, prefix, shape.size, shape.class) }})
		}
	}
	add(rule{start: "://", try: (*scanner).tryURL})
	add(rule{start: "@tcp(", try: (*scanner).tryDSN})
	add(rule{start: "@unix(", try: (*scanner).tryDSN})
	add(rule{start: "@/", third: "abcdefghijklmnopqrstuvwxyz", try: (*scanner).tryDSN})
	for name := range strings.FieldsSeq(sessionNames) {
		add(rule{start: name, try: func(s *scanner, at int) { s.trySession(at + len(name)) }})
	}
	add(rule{start: ":aa", try: (*scanner).tryTelegram})
	for start := range strings.FieldsSeq("MT Mj Mz ND NT Nj Nz OD OT") { // how a number starts in base64
		add(rule{start: start, third: "AEIMQUYcgk", isShape: true, try: (*scanner).tryDiscord})
	}
	add(rule{start: "eyJ", isShape: true, try: (*scanner).tryJWT})
	add(rule{start: keyBegin, isShape: true, try: (*scanner).tryPrivateKey})
	x.namingStarts = vector.NewSieve(namingStarts)
	return x
}

// A startFilter rules out nearly every position in a text. It is a set of hashes of the first three
// bytes of each string that is searched for.
type startFilter [1 << 16]uint8

// hash drops the fourth byte, since its factor ends in a zero byte. The factor was chosen so that few
// sequences that are common in code collide with a rule's start.
func hash(four uint32) uint32 { return four * 0x5BC0EF00 >> 16 }

func (f *startFilter) add(start string) {
	f[hash(uint32(start[0])|uint32(start[1])<<8|uint32(start[2])<<16)] = 1
}

// has reports whether a string of the filter may start text, which must have at least four bytes.
func (f *startFilter) has(text string) bool {
	return f[hash(binary.LittleEndian.Uint32(asBytes(text)))] != 0
}

// addRule adds a rule's start, in every letter case unless the rule is a shape.
func (f *startFilter) addRule(r rule) {
	for i := range max(1, len(r.third)) {
		for capitals := range 8 { // one bit for each of the three bytes
			var start [3]byte
			copy(start[copy(start[:], r.start):], r.third[i:])
			for j, b := range start {
				if !r.isShape && lower.has(b) && capitals>>j&1 == 1 {
					start[j] = b &^ 0x20
				}
			}
			f.add(string(start[:]))
		}
	}
}

// next returns the first position from i on that is not ruled out. The last three positions of a
// text are never ruled out.
func (f *startFilter) next(text string, i int) int {
	b := asBytes(text)
	for ; i+8 <= len(b); i += 4 {
		eight := binary.LittleEndian.Uint64(b[i:])
		if f[hash(uint32(eight))]|f[hash(uint32(eight>>8))]|f[hash(uint32(eight>>16))]|f[hash(uint32(eight>>24))] != 0 {
			break
		}
	}
	for i+4 <= len(b) && !f.has(text[i:]) {
		i++
	}
	return i
}
