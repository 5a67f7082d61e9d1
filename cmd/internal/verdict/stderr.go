package verdict

import (
	"io"
	"strings"
	"sync"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/render/mask"
)

// A Stderr writes cstream's own messages and the text that it passes through, with secrets masked.
// It ignores write errors: there is nowhere to report them, and they are not the run's fault.
type Stderr struct {
	W      io.Writer
	Masker *mask.Masker // nil masks nothing
	// FlushOutput, if set, is called before each message, so that the message appears after the
	// output that came before it. Once it reports a closed pipe, Stderr writes no more messages.
	FlushOutput func() error

	mu           sync.Mutex // guards W, which also gets the child's stderr
	outputClosed bool
}

// Write shows text from the stream or from a query.
func (s *Stderr) Write(text []byte) (int, error) {
	s.print(s.Mask(string(text)))
	return len(text), nil
}

// Say writes a message of cstream's own, which stays on one line.
func (s *Stderr) Say(message string) { s.print("cstream: " + display.OneLine(s.Mask(message)) + "\n") }

// SayCount writes a message with a count in the middle, as in "skipped 2 runs". It writes nothing
// unless n is positive.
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

// checkOutput flushes the output, and reports whether its reader has closed the pipe.
func (s *Stderr) checkOutput() bool {
	s.outputClosed = s.outputClosed || s.FlushOutput != nil && console.IsClosedPipe(s.FlushOutput())
	return s.outputClosed
}

func (s *Stderr) write(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.W.Write(text)
}

// Mask masks the secrets in text, including any that text itself names in a NAME=value line.
func (s *Stderr) Mask(text string) string {
	if s.Masker == nil {
		return text
	}
	s.Masker.Learn(text) // learn first, since a value may also appear before its NAME=value line
	return s.Masker.String(text)
}

// maxQuote is how many bytes of the stream's text go into a message.
const maxQuote = 2000

// Quote prepares text from the stream for a message: masked, truncated and on one line.
func (s *Stderr) Quote(text string) string {
	text = display.Short(s.Mask(text), maxQuote) // mask first, since a truncated secret would not be recognised
	return strings.Join(strings.Fields(text), " ")
}

// A ChildStderr passes a child's stderr through.
type ChildStderr struct {
	to         *Stderr
	stream     *mask.Stream
	hasWritten bool
}

// ForChild returns a writer for a child's stderr. Call End on the writer once the child has exited.
func (s *Stderr) ForChild() *ChildStderr {
	c := &ChildStderr{to: s}
	if s.Masker != nil {
		c.stream = s.Masker.NewStream()
	}
	return c
}

func (c *ChildStderr) Write(p []byte) (int, error) {
	c.hasWritten = true
	if c.stream == nil {
		c.to.write(p)
	} else {
		c.to.write(c.stream.Add(p))
	}
	return len(p), nil
}

// End writes the text that was held back because it might be the start of a secret.
func (c *ChildStderr) End() {
	if c.stream != nil {
		c.to.write(c.stream.End())
	}
}

// A Quota counts messages of one kind, so that only the first few are written.
type Quota int

// Allows counts one more message, and reports whether that message is within the limit.
func (q *Quota) Allows(limit int) bool {
	*q++
	return int(*q) <= limit
}

// Over returns how many messages were left out.
func (q *Quota) Over(limit int) int { return max(0, int(*q)-limit) }
