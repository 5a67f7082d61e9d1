// Package mask replaces the secrets in text with ***.
//
// It hides a token of a known shape, and a value that follows the name of a secret, as in
// DB_PASSWORD=value. From then on it hides that value wherever it stands, unless it is a
// plain word. This lowers the risk of a leak and is no guarantee.
package mask

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"unsafe"
)

// stars is what stands in the place of a secret.
const stars = "***"

// A Masker finds and replaces secrets. Make one with New. It is safe for
// concurrent use.
type Masker struct {
	*memory
	run string // if set, it knows only what that run has named, and what holds for all
}

// New returns a Masker for an environment, as os.Environ gives it, and for
// values that are known to be secret. Those under 8 characters are ignored.
func New(environ []string, secrets ...string) *Masker {
	m := &Masker{memory: &memory{seed: maphash.MakeSeed(), environ: slices.Clone(environ), named: map[naming]bool{}}}
	m.rememberAll(secrets)
	return m
}

// String returns text with *** for each secret, and learns from it on the way. Secrets that
// touch or overlap become one ***.
func (m *Masker) String(text string) string {
	return replace(text, m.find(text), func(string) string { return stars })
}

// Fingerprint returns what String does, and a key for comparing texts line by line. The key
// has a hash in the place of each secret, so a secret that has changed still makes its line
// differ. It is empty if the text has no secrets.
func (m *Masker) Fingerprint(text string) (masked, key string) {
	spans := m.find(text)
	if len(spans) > 0 {
		key = replace(text, spans, func(secret string) string { return fmt.Sprint(maphash.String(m.seed, secret)) })
	}
	return replace(text, spans, func(string) string { return stars }), key
}

// find returns where the secrets are in a whole text, in order and apart.
func (m *Masker) find(text string) []span {
	const shortest = len("://:x@")
	if len(text) < shortest {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	first := m.starts().next(text, 0)
	if first+shortest > len(text) {
		return nil
	}
	s := &m.scanner
	*s = scanner{index: rules(), text: text, resume: first}
	s.scan(m)
	return merge(s.spans)
}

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

// asBytes returns s without a copy, to be read only.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
