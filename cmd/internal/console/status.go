package console

import (
	"fmt"
	"io"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/internal/display"
)

const (
	tick = 100 * time.Millisecond
	// pause is how long an unfinished line must be idle before the status is drawn below it.
	pause = 700 * time.Millisecond
)

type status struct {
	stream     *Stream
	ticker     *time.Timer
	eraseCodes string // erases the status and puts the cursor back; empty if it is not drawn
}

// ShowStatus keeps a status line at the bottom of s until HideStatus. It does nothing unless s is a
// smart terminal. text is called on another goroutine, and may return "" to show nothing.
func (s *Stream) ShowStatus(dim bool, text func(elapsed time.Duration) string) {
	if !s.Smart {
		return
	}
	c, st, start := s.screen, &status{stream: s}, time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status = st
	st.ticker = time.AfterFunc(tick, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.status == st {
			elapsed := time.Since(start)
			c.draw(text(elapsed), elapsed, dim)
			st.ticker.Reset(tick)
		}
	})
}

// HideStatus removes the status line for good.
func (s *Stream) HideStatus() {
	c := s.screen
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	c.status = nil
}

func (c *screen) draw(text string, elapsed time.Duration, dim bool) {
	st, column := c.status, ansi.StringWidth(string(c.line))
	width := st.stream.Width()
	// An unfinished line on stderr may be a prompt for the user, so the cursor must stay on it.
	lineIsBusy := len(c.line) > 0 && (!c.owner.isStdout || column >= width || time.Since(c.lastWrite) < pause)
	if text == "" || lineIsBusy {
		c.erase()
		return
	}
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	// Leave room for the ^C that a terminal echoes, so that it does not wrap to the next line.
	text = ansi.Truncate(fmt.Sprintf("%c %s", spinner[int(elapsed/tick)%len(spinner)], text), width-3, "…")
	move := "\r"
	if st.eraseCodes == "" {
		st.eraseCodes = "\r" + ansi.EraseLineRight
		if column > 0 {
			move, st.eraseCodes = "\r\n", st.eraseCodes+ansi.CursorUp(1)+ansi.CursorForward(column)
		}
	}
	st.write(move + display.Dim.Paint(dim, text) + ansi.EraseLineRight)
}

func (c *screen) erase() {
	if st := c.status; st != nil && st.eraseCodes != "" {
		st.write(st.eraseCodes)
		st.eraseCodes = ""
	}
}

// write ignores errors, since a terminal that fails here also fails the next real write.
func (st *status) write(codes string) { _, _ = io.WriteString(st.stream.file, codes) }
