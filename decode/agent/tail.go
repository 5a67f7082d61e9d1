package agent

import (
	"bytes"
	"strings"
)

// How much is kept from the end of a process's stderr.
const (
	stderrBytes = 4 << 10
	stderrLines = 10
)

// A tail keeps the last limit bytes that are written to it.
type tail struct {
	limit int
	text  []byte
	cut   bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	if excess := len(t.text) - t.limit; excess > 0 {
		t.text, t.cut = t.text[excess:], true
	}
	return len(p), nil
}

// String returns the text, without the space around it. It drops a line that was cut at the start,
// since the masker would not recognize the tail of a secret. If there is no other line, it drops
// only the first word.
func (t *tail) String() string {
	text := bytes.TrimSpace(t.text)
	if start := bytes.IndexByte(text, '\n'); t.cut && start >= 0 {
		text = text[start:]
	} else if t.cut {
		text = text[max(0, bytes.IndexByte(text, ' ')):]
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(text), "?"))
}
