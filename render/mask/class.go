package mask

import (
	"iter"
	"strings"
)

// A class is a set of bytes. Each class has one bit, so classes can be combined with |.
type class uint16

const (
	digit class = 1 << iota
	lower
	upper
	blank
	quote
	closer // may come between a name and its separator
	base64
	base64URL
	dotted   // base64URL, and the dots between the parts of a token
	typeName // may be in the type of a variable
	userName
	bare   // may be in a value without quotes
	cookie // may be in the value of a cookie
	filler // skipped by tryRestOfLine: cannot start a line ending, a quote or "is"

	letter       = lower | upper
	alphanumeric = letter | digit
)

// classes holds, for each byte, the classes that it is in.
var classes = func() (table [256]class) {
	add := func(c class, members string) {
		for i := range len(members) {
			table[members[i]] |= c
		}
	}
	const words = base64 | base64URL | dotted | typeName | userName | bare | cookie
	add(digit|words, "0123456789")
	add(lower|words, "abcdefghijklmnopqrstuvwxyz")
	add(upper|words, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	add(blank, " \t")
	add(quote|closer, "\"'`")
	add(closer, `\[]*`)
	add(base64, "+/=")
	add(base64URL|dotted, "_-")
	add(dotted, ".")
	add(typeName, "_.&[]<>?:")
	add(userName, "_-.~+%@${}")
	add(bare, "!#$%&()*+,-./:;<=>?@[]^_{|}~")
	add(cookie, "!#$%*+-./:=@^_|~")
	for b := range table {
		table[b] |= filler
	}
	for _, b := range "\x00\n\\\"'`i" {
		table[b] &^= filler
	}
	// Two-byte UTF-8 characters, such as é, may be part of a value. Longer characters end the
	// value, because a stream would otherwise hold back Chinese text that follows it.
	for b := 0x80; b < 0xE0; b++ {
		table[b] |= userName | bare
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// span returns how many bytes at the start of s are in the class.
func (c class) span(s string) (n int) {
	for n < len(s) && c.has(s[n]) {
		n++
	}
	return n
}

func (c class) occursIn(s string) bool {
	for i := range len(s) {
		if c.has(s[i]) {
			return true
		}
	}
	return false
}

// isWordBoundary reports whether a word within name may start or end at i, as in API_KEY or apiKey.
func isWordBoundary(name string, i int) bool {
	if i == 0 || i == len(name) || !letter.has(name[i-1]) || !letter.has(name[i]) {
		return true
	}
	return upper.has(name[i]) && (lower.has(name[i-1]) || i+1 < len(name) && lower.has(name[i+1]))
}

// words yields the words of a name, in lower case.
func words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, i := 0, 1; i <= len(name); i++ {
			if isWordBoundary(name, i) {
				if letter.has(name[start]) && !yield(strings.ToLower(name[start:i])) {
					return
				}
				start = i
			}
		}
	}
}

// A wordSet is a list of words separated by white space. Unlike a map, it costs nothing at
// start-up.
type wordSet string

func (set wordSet) has(word string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(string(set[at:]), word)
		if i < 0 {
			return false
		}
		if at += i; (at == 0 || set[at-1] <= ' ') && (at+len(word) == len(set) || set[at+len(word)] <= ' ') {
			return true
		}
	}
	return false
}
