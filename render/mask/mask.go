// Package mask replaces secrets with ***, so that an agent's output can be shown or shared. Make a
// [Masker] with [New], and then call the method for what you want to mask:
//
//   - [Masker.String] masks a complete text.
//   - [Masker.NewStream] masks a text that arrives in pieces.
//   - [Masker.JSON] masks the strings in a JSON value.
//   - [Masker.Events] masks a stream's events, before they go to a view or a report.
//   - [Masker.Run] masks a finished run.
//
// A Masker finds the secrets that were given to New, tokens of a known shape such as GitHub's, and named
// values. A named value follows the name of a secret, as in DB_PASSWORD=value. The Masker remembers each
// named value and masks its later occurrences too, unless the value is a plain word.
//
// Masking lowers the risk of a leak, but is no guarantee.
package mask

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"unsafe"
)

// stars replaces each secret.
const stars = "***"

// A Masker finds and replaces secrets. Make one with New. It is safe for
// concurrent use.
type Masker struct {
	*secretStore
	run string // if set, values that only other runs have named are not masked
}

// New returns a Masker that masks the given secrets wherever they occur. It also masks the secrets that
// it finds in environ, such as the value of API_KEY. environ has the form of [os.Environ], and may be
// nil. Values shorter than 8 characters are ignored.
func New(environ []string, secrets ...string) *Masker {
	m := &Masker{secretStore: &secretStore{seed: maphash.MakeSeed(), environ: slices.Clone(environ), named: map[runSecret]bool{}}}
	m.rememberAll(secrets)
	return m
}

// String returns text with each secret replaced by ***, and remembers the named values that it
// finds. Secrets that touch or overlap become one ***.
func (m *Masker) String(text string) string {
	return replace(text, m.find(text), func(string) string { return stars })
}

// Fingerprint returns the masked text, as String does, and a key to use when diffing masked texts. The
// key is the text with each secret replaced by its hash, so two lines that differ only in a secret still
// differ in their keys. Only keys from the same Masker can be compared. The key is empty if the text has
// no secrets.
func (m *Masker) Fingerprint(text string) (masked, key string) {
	spans := m.find(text)
	if len(spans) > 0 {
		key = replace(text, spans, func(secret string) string { return fmt.Sprint(maphash.String(m.seed, secret)) })
	}
	return replace(text, spans, func(string) string { return stars }), key
}

// find returns the positions of the secrets in a complete text. The spans are sorted and do not
// touch.
func (m *Masker) find(text string) []span {
	if len(text) < len("://:x@") {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	first := m.loadFilter().next(text, 0)
	if first+len("@/db") > len(text) { // no rule matches in fewer bytes
		return nil
	}
	s := &m.scanner
	*s = scanner{index: ruleIndex(), text: text, resumeAt: first}
	s.scan(m)
	return merge(s.spans)
}

// merge sorts spans in place, and joins spans that touch or overlap.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func replace(text string, spans []span, with func(secret string) string) string {
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	from := 0
	for _, secret := range spans {
		b.WriteString(text[from:secret.start])
		b.WriteString(with(text[secret.start:secret.end]))
		from = secret.end
	}
	b.WriteString(text[from:])
	return b.String()
}

// asString returns b without a copy. The string is valid until b changes.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// asBytes returns s without a copy. The result must not be modified.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
