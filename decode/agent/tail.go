package agent

import (
	"bytes"
	"strings"

	"github.com/cstream/cstream/internal/emit"
)

// A NoResult says why a process ended without the result of its last run.
type NoResult struct {
	SessionID string // empty if no run was open
	Status    int    // the process's exit status
	Message   string // why it was stopped, or else the last lines of its stderr
}

// LogLine returns the line that cstream adds to the run's log.
func (n *NoResult) LogLine() []byte {
	var o emit.Object
	o.Text("type", "error")
	o.Text("source", "cstream")
	if n.SessionID != "" {
		o.Text("session_id", n.SessionID)
	}
	o.Int("exit_status", int64(n.Status), true)
	o.Text("message", n.Message)
	return append(o.End(), '\n')
}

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

// String returns the last lines. It never starts inside a word, since the end of
// a secret could not be known for one.
func (t *tail) String() string {
	text := t.text
	if t.cut {
		text = text[max(0, bytes.IndexAny(text, " \n")):]
	}
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(text), "\ufffd")), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
