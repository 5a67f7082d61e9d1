package mask

import (
	"hash/maphash"
	"strings"
	"sync"
	"unicode/utf8"
)

// A secretStore holds the secrets that are known by value. A Masker shares its store with the
// Maskers that forRun returns.
type secretStore struct {
	mu      sync.Mutex
	seed    maphash.Seed
	environ []string
	values  trie
	named   map[runSecret]bool
	filter  *startFilter // nil until it is needed
	scanner scanner      // reused by find
}

// A runSecret records that a run has named a value as a secret. If run is empty, the value is a
// secret in every run.
type runSecret struct {
	value *entry
	run   string
}

// An entry marks the end of a value in the trie. Entries are compared by address, so the struct
// must not have size zero.
type entry struct{ size int }

// maxEntry is the longest entry in the trie, which limits the work at each byte of a text. A longer
// secret is stored as several entries. Their matches are adjacent, and so become one ***.
const maxEntry = 1024

// loadFilter returns the filter that finds where a rule or a known value may start. The first call
// builds the filter and learns the secrets in the environment, so a command that masks nothing never
// does this work. The masker must be locked.
func (m *secretStore) loadFilter() *startFilter {
	if m.filter != nil {
		return m.filter
	}
	m.filter = new(startFilter)
	*m.filter = ruleIndex().starts
	everywhere := Masker{secretStore: m}
	for _, variable := range m.environ {
		name, text, _ := strings.Cut(variable, "=")
		switch text = strings.TrimSpace(text); {
		case name == "PWD" || name == "OLDPWD":
		case isSecretValue(name, text) && !isPlainWord(text):
			everywhere.remember(text)
		case strings.Contains(text, "://"):
			for _, value := range namedValues(text, false) {
				everywhere.remember(value)
			}
		}
	}
	return m.filter
}

// rememberAll makes the masker hide values wherever they occur.
func (m *Masker) rememberAll(values []string) {
	if len(values) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range values {
		m.remember(value)
	}
}

// remember is rememberAll for one value. The masker must be locked.
func (m *Masker) remember(value string) {
	if utf8.RuneCountInString(value) < minLength {
		return
	}
	for value != "" {
		size := len(value)
		if size > maxEntry {
			size = maxEntry / 2
		}
		m.loadFilter().add(value)
		m.named[runSecret{m.values.add(value[:size]), m.run}] = true
		value = value[size:]
	}
}

// knownAt returns the end of the longest known value that starts at i, or 0.
func (m *Masker) knownAt(s *scanner, i int) (end int) {
	for t := &m.values; len(t.children) > 0; {
		child := strings.IndexByte(t.firsts, s.byteAt(i))
		if child < 0 || !s.has(i, t.children[child].text) {
			break
		}
		t = t.children[child]
		i += len(t.text)
		if t.entry != nil && (m.run == "" || m.named[runSecret{t.entry, ""}] || m.named[runSecret{t.entry, m.run}]) {
			end = i
		}
	}
	return end
}

// A trie is a set of strings, as a radix tree. Adding or finding a string takes
// time in proportion to its length, however many others there are.
type trie struct {
	text     string // what this node adds to the text of its ancestors
	entry    *entry // nil unless a string ends here
	firsts   string // the first byte of each child's text
	children []*trie
}

func (t *trie) add(text string) *entry {
	for rest := text; rest != ""; {
		i := strings.IndexByte(t.firsts, rest[0])
		if i < 0 {
			i, t.firsts = len(t.firsts), t.firsts+strings.Clone(rest[:1])
			t.children = append(t.children, &trie{text: strings.Clone(rest)})
		}
		t = t.children[i]
		shared := 0
		for shared < min(len(rest), len(t.text)) && rest[shared] == t.text[shared] {
			shared++
		}
		if shared < len(t.text) {
			tail := *t
			tail.text = t.text[shared:]
			*t = trie{text: t.text[:shared], firsts: tail.text[:1], children: []*trie{&tail}}
		}
		rest = rest[shared:]
	}
	if t.entry == nil {
		t.entry = &entry{len(text)}
	}
	return t.entry
}
