package cli

import (
	"io"
	"os"
	"sync"

	"github.com/cstream/cstream/render"
)

func inActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// defusedInActions keeps text from giving orders to a GitHub Actions runner.
func defusedInActions(w io.Writer) io.Writer {
	if inActions() {
		return render.Defuse(w)
	}
	return w
}

// A lockedWriter is stderr, which the child shares.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// Write puts text from the stream on stderr, after the output that came before
// it. Once stdout's reader has gone, it is silent.
func (r *reporter) Write(text []byte) (int, error) {
	if _ = r.flush(); r.closedPipe { // the session reports any other failure
		return len(text), nil
	}
	if _, err := io.WriteString(r.stderr, render.Printable(string(text))); err != nil {
		r.troubled = true
	}
	return len(text), nil
}

func (r *reporter) print(text string) { _, _ = r.Write([]byte(text)) } // it never fails

// say writes a message of cstream's own, which stays on one line.
func (r *reporter) say(message string) { r.print("cstream: " + render.OneLine(message) + "\n") }

// sayCount writes a message about n of something, if there were any.
func (r *reporter) sayCount(before string, n int, noun, after string) {
	if n > 0 {
		r.say(before + render.Count(n, noun) + after)
	}
}

// A quota counts messages of one kind, so that only the first few are written.
type quota int

func (q *quota) allows(limit int) bool {
	*q++
	return int(*q) <= limit
}

// over returns how many messages were left out.
func (q *quota) over(limit int) int { return max(0, int(*q)-limit) }
