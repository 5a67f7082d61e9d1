// Package mask replaces the secrets in text with ***.
//
// It knows some secrets by their shape, such as a GitHub token, and others by
// their value, which it takes from the environment or learns from lines such as
// NAME=value. This lowers the risk of a leak and is no guarantee.
package mask

import (
	"strings"
	"sync"
	"unsafe"
)

// stars is what stands in the place of a secret.
const stars = "***"

// A Masker finds and replaces secrets. Make one with New. It is safe for
// concurrent use.
type Masker struct {
	mu     sync.RWMutex
	known  trie   // the secrets that are known by value
	starts filter // how those begin, and how every shape and label begins
}

// New returns a Masker for an environment, as os.Environ gives it, and for
// values that are known to be secret. Those under 8 characters are ignored.
func New(environ []string, secrets ...string) *Masker {
	m := new(Masker)
	for _, shape := range shapes {
		m.starts.add(shape.prefix)
	}
	for _, start := range otherStarts {
		m.starts.add(start)
	}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		value = strings.TrimSpace(value)
		if isSecretName(name) && mayBeSecret(value) {
			m.remember(value)
		}
	}
	for _, secret := range secrets {
		if !isShort(secret) {
			m.remember(secret)
		}
	}
	return m
}

// String returns text with *** for each secret. Secrets that touch or overlap
// become one ***. If there are none it returns text and does not allocate.
func (m *Masker) String(text string) string {
	spans := m.find(text)
	if len(spans) == 0 {
		return text
	}
	return asString(appendMasked(make([]byte, 0, len(text)), text, 0, spans))
}

// find returns where the secrets are in a whole text.
func (m *Masker) find(text string) []span {
	var f finder
	return f.find(m, input{text: text, complete: true}, nil)
}

// appendMasked appends text[from:] to dst, with stars in place of each span.
func appendMasked(dst []byte, text string, from int, spans []span) []byte {
	for _, secret := range spans {
		dst = append(dst, text[from:secret.start]...)
		dst = append(dst, stars...)
		from = secret.end
	}
	return append(dst, text[from:]...)
}

// asString returns b without a copy. The string is valid until b changes.
func asString(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}
