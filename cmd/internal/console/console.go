// Package console shares a terminal between stdout, stderr and a status line,
// so that their text never mixes within a line.
package console

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"
	"golang.org/x/term"
)

// A Console is the process's two outputs.
type Console struct {
	Stdout, Stderr *Stream
}

// A screen is what the two outputs share.
type screen struct {
	mu        sync.Mutex
	line      []byte  // the text on the cursor's line
	owner     *Stream // the stream that wrote line
	lastWrite time.Time
	status    *status
	queue     queue
	waiting   atomic.Int32 // how many callers are in the middle of a write
	written   atomic.Int64 // how many such writes have ended
}

// A Stream is one output. On a terminal it is safe for concurrent use.
type Stream struct {
	Terminal bool
	Smart    bool // a terminal that understands escape codes

	screen      *screen
	w           io.Writer
	file        *os.File // nil if w is not a file
	isStdout    bool
	queuedErr   error
	interrupted bool // a newline was added to its unfinished line, to make way for the other stream
}

// A sized writer is treated as a terminal without escape codes. Tests use it to set the width.
type sized interface{ Width() int }

// New returns the Console for two outputs, given $TERM.
func New(stdout, stderr io.Writer, term string) *Console {
	sc := new(screen)
	stream := func(w io.Writer) *Stream {
		file, _ := w.(*os.File)
		s := &Stream{Terminal: IsTerminal(file), screen: sc, w: w, file: file}
		s.Smart = s.Terminal && term != "dumb" && enableEscapeCodes(file)
		if _, isSized := w.(sized); isSized {
			s.Terminal = true
		}
		return s
	}
	c := &Console{stream(stdout), stream(stderr)}
	c.Stdout.isStdout = true
	return c
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool {
	return f != nil && (isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd()))
}

// IsClosedPipe reports whether a write failed because the reader closed the pipe.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) || isClosedPipe(err) }

// Width returns the terminal's present width.
func (s *Stream) Width() int {
	if w, isSized := s.w.(sized); isSized {
		return w.Width()
	}
	if width, _, err := term.GetSize(int(s.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (s *Stream) Write(p []byte) (int, error) {
	switch taken, err := s.screen.queue.add(s, p); {
	case err != nil:
		return 0, err
	case taken:
		return len(p), nil
	}
	s.screen.waiting.Add(1)
	defer s.screen.waiting.Add(-1)
	defer s.screen.written.Add(1)
	return s.write(p)
}

// StaysBlocked sleeps for the given time, and reports whether a write was blocked for all of that time.
func (c *Console) StaysBlocked(while time.Duration) bool {
	s := c.Stdout.screen
	written, wasWaiting := s.written.Load(), s.waiting.Load() > 0
	time.Sleep(while)
	return wasWaiting && s.written.Load() == written
}

func (s *Stream) write(p []byte) (int, error) {
	if !s.Terminal || len(p) == 0 {
		return s.w.Write(p)
	}
	c := s.screen
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if len(c.line) > 0 && c.owner != s {
		c.line, c.owner.interrupted = c.line[:0], true
		if _, err := io.WriteString(c.owner.w, "\n"); err != nil {
			return 0, err
		}
	}
	skipped := 0
	if s.interrupted && p[0] == '\n' {
		p, skipped = p[1:], 1
	}
	if i := bytes.LastIndexByte(p, '\n'); i >= 0 {
		c.line = append(c.line[:0], p[i+1:]...)
	} else if len(c.line) < maxLine {
		c.line = append(c.line, p...)
	}
	s.interrupted, c.owner, c.lastWrite = false, s, time.Now()
	n, err := s.w.Write(p)
	return skipped + n, err
}

// maxLine limits how much of the cursor's line is kept. It is more than one row of a terminal
// holds, even with escape codes.
const maxLine = 16 << 10
