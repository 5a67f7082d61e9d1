package agent

import (
	"bytes"
	"strings"
)

const (
	tailBytes = 4 << 10
	tailLines = 10
)

// A tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	if excess := len(t.text) - tailBytes; excess > 0 {
		t.text, t.cut = append(t.text[:0], t.text[excess:]...), true
	}
	return len(p), nil
}

// String returns the last lines. It drops a word that was cut at the start, since the masker would
// not recognize the tail of a secret.
func (t *tail) String() string {
	text := t.text
	if t.cut {
		text = text[max(0, bytes.IndexAny(text, " \n")):]
	}
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(text), "\ufffd")), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
