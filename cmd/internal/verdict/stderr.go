package verdict

import (
	"io"
	"strings"
	"sync"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/render/mask"
)

// A Stderr writes cstream's messages and what it passes on, with secrets masked.
// A failure to write is ignored: there is nowhere to report it, and it is no fault
// of the run.
type Stderr struct {
	W      io.Writer
	Masker *mask.Masker // nil masks nothing
	// FlushOutput, if set, is called first, so that a message follows the output
	// that came before it. Once the output's reader has gone, Stderr is silent.
	FlushOutput func() error

	mu           sync.Mutex // the child writes too
	outputClosed bool
}

// Write shows text from the stream or from a query.
func (s *Stderr) Write(text []byte) (int, error) {
	s.print(s.Mask(string(text)))
	return len(text), nil
}

// Say writes a message of cstream's own, which stays on one line.
func (s *Stderr) Say(message string) { s.print("cstream: " + display.OneLine(s.Mask(message)) + "\n") }

// SayCount writes a message about n of something, if there were any.
func (s *Stderr) SayCount(before string, n int, noun, after string) {
	if n > 0 {
		s.Say(before + display.Count(n, noun) + after)
	}
}

func (s *Stderr) print(text string) {
	if !s.checkOutput() {
		s.write([]byte(display.Printable(text)))
	}
}

// checkOutput flushes the output, and reports whether its reader has gone.
func (s *Stderr) checkOutput() bool {
	s.outputClosed = s.outputClosed || s.FlushOutput != nil && console.IsClosedPipe(s.FlushOutput())
	return s.outputClosed
}

func (s *Stderr) write(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.W.Write(text)
}

// Mask hides the secrets in text, those of its own NAME=value lines included.
func (s *Stderr) Mask(text string) string {
	if s.Masker == nil {
		return text
	}
	s.Masker.Learn(text) // a value may stand before its name too
	return s.Masker.String(text)
}

// maxQuote is how many bytes of the stream's text go into a message.
const maxQuote = 2000

// Quote puts text from the stream on one line of bounded length.
func (s *Stderr) Quote(text string) string {
	text = display.Short(s.Mask(text), maxQuote) // a secret that was cut short could not be found
	return strings.Join(strings.Fields(text), " ")
}

// A ChildStderr passes a child's stderr through.
type ChildStderr struct {
	to     *Stderr
	stream *mask.Stream
	spoke  bool
}

// ForChild returns a writer for a child's stderr. Call its End once the child has gone.
func (s *Stderr) ForChild() *ChildStderr {
	c := &ChildStderr{to: s}
	if s.Masker != nil {
		c.stream = s.Masker.NewStream()
	}
	return c
}

func (c *ChildStderr) Write(p []byte) (int, error) {
	c.spoke = true
	if c.stream == nil {
		c.to.write(p)
	} else {
		c.to.write(c.stream.Add(p))
	}
	return len(p), nil
}

// End writes what was held back in case it began a secret.
func (c *ChildStderr) End() {
	if c.stream != nil {
		c.to.write(c.stream.End())
	}
}

// A Quota counts messages of one kind, so that only the first few are written.
type Quota int

// Allows counts one more, and reports whether it is within the limit.
func (q *Quota) Allows(limit int) bool {
	*q++
	return int(*q) <= limit
}

// Over returns how many messages were left out.
func (q *Quota) Over(limit int) int { return max(0, int(*q)-limit) }
