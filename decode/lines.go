package decode

import "bytes"

// MaxLine is the size in bytes of the longest line that is read.
const MaxLine = 128 << 20

// largeLine is the size past which a line goes into the one large buffer.
// Blocks take turns with it, so memory follows the longest line and not the
// number of blocks in flight.
const largeLine = 2 << 20

// A lineBuffer collects text and hands it on in whole lines.
type lineBuffer struct {
	buf []byte
	// The last newline is in buf[:searchFrom], and at most one write before its
	// end, so a long line is searched once. Zero means that there is none.
	searchFrom int
	tooLong    bool // a line has passed MaxLine, which is yet to be reported
	skipping   bool // the rest of that line is being dropped

	large chan []byte     // holds the large buffer while nobody uses it
	done  <-chan struct{} // is closed once nobody will give it back
	loan  loan
}

// A loan records that the large buffer stands in for a small one.
type loan struct {
	active bool
	small  []byte
}

// room returns space at the end of the buffer. Text that is put there costs add
// no copy.
func (l *lineBuffer) room(size int) []byte {
	if len(l.buf)+size > cap(l.buf) {
		l.grow(len(l.buf) + size)
	}
	return l.buf[len(l.buf):][:size]
}

func (l *lineBuffer) add(p []byte) {
	newline := bytes.IndexByte(p, '\n')
	lineGoesOn := newline
	if newline < 0 {
		lineGoesOn = len(p)
	}
	if !l.skipping && l.searchFrom == 0 && len(l.buf)+lineGoesOn > MaxLine {
		l.buf, l.tooLong, l.skipping = l.buf[:0], true, true
	}
	if l.skipping {
		p, l.skipping = p[lineGoesOn:], newline < 0 // the newline stays, and counts the line
	}
	copy(l.room(len(p)), p)
	l.buf = l.buf[:len(l.buf)+len(p)]
	if newline >= 0 {
		l.searchFrom = len(l.buf)
	}
}

// grow takes long steps, since pages that are never written
// cost nothing and every step leaves a copy behind.
func (l *lineBuffer) grow(need int) {
	var room []byte
	if need > largeLine && !l.loan.active {
		select {
		case room = <-l.large:
		case <-l.done:
		}
		l.loan = loan{true, l.buf}
	}
	if cap(room) < need {
		size := 2 * readSize
		if need > size {
			size = largeLine
		}
		for step := 2; size < need; step *= 2 {
			size *= step
		}
		if size >= MaxLine {
			size = max(need, MaxLine+2*readSize) // the longest line, and what is read with it
		}
		room = make([]byte, 0, size)
	}
	l.buf = append(room[:0], l.buf...)
}

// hasLines reports whether cut has something to hand on.
func (l *lineBuffer) hasLines() bool { return l.searchFrom > 0 || l.tooLong }

// partial returns the start of a line whose newline has not come.
func (l *lineBuffer) partial() []byte {
	// Only a forward search is vectorised, so it finds the part to search backwards.
	const step = 512
	end := l.searchFrom
	for end > step && bytes.IndexByte(l.buf[end-step:end], '\n') < 0 {
		end -= step
	}
	return l.buf[bytes.LastIndexByte(l.buf[:end], '\n')+1:]
}

// cut moves the whole lines into f, or with all the partial one too, and keeps
// the buffer that f had.
func (l *lineBuffer) cut(f *frame, all bool) {
	size := len(l.buf)
	if !all {
		size -= len(l.partial())
	}
	lines, partial := l.buf[:size], l.buf[size:]
	l.buf = f.data[:0]
	l.buf = append(l.buf, partial...)
	f.data, f.loan, f.tooLong = lines, l.loan, l.tooLong
	l.loan, l.searchFrom, l.tooLong, l.skipping = loan{}, 0, false, l.skipping && !all
}

// release takes back the large buffer if f has it, and reports whether it did.
func (l *lineBuffer) release(f *frame) bool {
	if !f.loan.active {
		return false
	}
	l.large <- f.data
	f.data, f.loan = f.loan.small, loan{}
	return true
}
