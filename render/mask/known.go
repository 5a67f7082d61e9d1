package mask

import (
	"strings"
	"unicode/utf8"
)

// maxEntry limits the length of an entry in the trie, and with it the work at
// each byte of a text. A longer secret is kept as several entries, whose
// matches touch and so become one ***.
const maxEntry = 1024

// remember has a copy of secret masked from now on.
func (m *Masker) remember(secret string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for secret != "" {
		size := len(secret)
		if size > maxEntry {
			size = maxEntry / 2
			for size < maxEntry/2+utf8.UTFMax && !utf8.RuneStart(secret[size]) {
				size++
			}
		}
		m.starts.add(secret)
		m.known.add(secret[:size])
		secret = secret[size:]
	}
}

// A trie is a set of strings, as a radix tree. Adding or finding a string takes
// time in proportion to its length, however many others there are.
type trie struct {
	text     string // what this node adds to the text of its ancestors
	isEntry  bool
	firsts   string // the first byte of each child's text
	children []*trie
}

func (t *trie) add(entry string) {
	for entry != "" {
		i := strings.IndexByte(t.firsts, entry[0])
		if i < 0 {
			t.firsts += strings.Clone(entry[:1])
			t.children = append(t.children, &trie{text: strings.Clone(entry), isEntry: true})
			return
		}
		t = t.children[i]
		shared := 0
		for shared < min(len(entry), len(t.text)) && entry[shared] == t.text[shared] {
			shared++
		}
		if shared < len(t.text) {
			tail := *t
			tail.text = t.text[shared:]
			*t = trie{text: t.text[:shared], firsts: tail.text[:1], children: []*trie{&tail}}
		}
		entry = entry[shared:]
	}
	t.isEntry = true
}

// match returns the end of the longest entry that starts at i, or 0.
func (t *trie) match(in *input, i int) (end int) {
	for len(t.children) > 0 && !in.endsAt(i) {
		child := strings.IndexByte(t.firsts, in.text[i])
		if child < 0 || !in.has(i, t.children[child].text) {
			break
		}
		t = t.children[child]
		i += len(t.text)
		if t.isEntry {
			end = i
		}
	}
	return end
}
