// Package console shares a terminal between stdout, stderr and a status line,
// so that none of them lands in the middle of another.
package console

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"
	"golang.org/x/term"
)

// A Console is the process's two outputs.
type Console struct {
	Stdout, Stderr *Stream

	mu        sync.Mutex
	line      []byte  // what stands on the cursor's line
	owner     *Stream // who wrote it
	lastWrite time.Time
	status    *status
}

// A Stream is one output. On a terminal it is safe for concurrent use.
type Stream struct {
	Terminal bool
	Smart    bool // a terminal that takes escape codes

	console *Console
	file    *os.File
	broken  bool // its last line was ended for it, to make way for the other stream
}

// New returns the Console for two files.
func New(stdout, stderr *os.File) *Console {
	c := new(Console)
	c.Stdout, c.Stderr = c.stream(stdout), c.stream(stderr)
	return c
}

func (c *Console) stream(f *os.File) *Stream {
	s := &Stream{Terminal: IsTerminal(f), console: c, file: f}
	s.Smart = s.Terminal && os.Getenv("TERM") != "dumb" && enableEscapeCodes(f)
	return s
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool { return isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd()) }

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) || isClosedPipe(err) }

// Width returns the terminal's present width.
func (s *Stream) Width() int {
	if width, _, err := term.GetSize(int(s.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (s *Stream) Write(p []byte) (int, error) {
	if !s.Terminal || len(p) == 0 {
		return s.file.Write(p)
	}
	c := s.console
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if len(c.line) > 0 && c.owner != s {
		c.line, c.owner.broken = c.line[:0], true
		if _, err := io.WriteString(c.owner.file, "\n"); err != nil {
			return 0, err
		}
	}
	skipped := 0
	if s.broken && p[0] == '\n' {
		p, skipped = p[1:], 1
	}
	if i := bytes.LastIndexByte(p, '\n'); i >= 0 {
		c.line = append(c.line[:0], p[i+1:]...)
	} else if len(c.line) < maxLine {
		c.line = append(c.line, p...)
	}
	s.broken, c.owner, c.lastWrite = false, s, time.Now()
	n, err := s.file.Write(p)
	return skipped + n, err
}

// maxLine is more than one row of a terminal holds, escape codes and all.
const maxLine = 16 << 10
