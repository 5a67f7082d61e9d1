package decode

import "bytes"

// MaxLine is the size in bytes of the longest line that is read.
const MaxLine = 128 << 20

// largeLine is the size above which a line goes into the single large buffer. Blocks take
// turns with that buffer, so memory use depends on the longest line and not on the number of
// blocks in flight.
const largeLine = 512 << 10

// hugeLine is the size of line above which a block frees its decoding buffers after use, since they
// can be as large as the line. The limit is above 2 MB because real runs have many lines of that size,
// and allocating new buffers for each line would cost more memory than it saves.
const hugeLine = 4 << 20

// A lineBuffer collects text and hands it on in whole lines.
type lineBuffer struct {
	buf []byte
	// searchFrom is the length that buf had after the last write that held a newline, or 0 if
	// buf has no newline. The search for the last newline goes backwards from here, so a long
	// line that arrives in many writes is searched only once.
	searchFrom int
	tooLong    bool // a line has exceeded MaxLine, and has not been reported yet
	skipping   bool // the rest of that line is being dropped

	large chan []byte     // holds the large buffer while nobody uses it
	done  <-chan struct{} // closed when the caller's loop has ended; the large buffer may then never be returned
	swap  bufferSwap
}

// A bufferSwap records that the large buffer has replaced a small buffer, and keeps the small
// buffer until release swaps it back.
type bufferSwap struct {
	active bool
	small  []byte
}

// reserve returns size bytes of free space at the end of the buffer. If the caller reads text
// into that space, add does not have to move it.
func (l *lineBuffer) reserve(size int) []byte {
	if len(l.buf)+size > cap(l.buf) {
		l.grow(len(l.buf) + size)
	}
	return l.buf[len(l.buf):][:size]
}

func (l *lineBuffer) add(p []byte) {
	newline := bytes.IndexByte(p, '\n')
	restOfLine := newline
	if newline < 0 {
		restOfLine = len(p)
	}
	if !l.skipping && l.searchFrom == 0 && len(l.buf)+restOfLine > MaxLine {
		l.buf, l.tooLong, l.skipping = l.buf[:0], true, true
	}
	if l.skipping {
		p, l.skipping = p[restOfLine:], newline < 0 // keep the newline, so that the dropped line is still counted
	}
	copy(l.reserve(len(p)), p)
	l.buf = l.buf[:len(l.buf)+len(p)]
	if newline >= 0 {
		l.searchFrom = len(l.buf)
	}
}

// grow makes room for need bytes. It grows in large steps, since pages that are never written
// cost nothing and every step leaves an old copy behind.
func (l *lineBuffer) grow(need int) {
	var grown []byte
	if need > largeLine && !l.swap.active {
		select {
		case grown = <-l.large:
		case <-l.done:
		}
		l.swap = bufferSwap{true, l.buf}
	}
	if cap(grown) < need {
		size := 2 * readSize
		if need > size {
			size = largeLine
		}
		for step := 8; size < need; step = 4 {
			size *= step
		}
		if size >= MaxLine {
			size = max(need, MaxLine+2*readSize) // room for the longest line, plus the data that is read with it
		}
		grown = make([]byte, 0, size)
	}
	l.buf = append(grown[:0], l.buf...)
}

// hasLines reports whether cut has something to hand on.
func (l *lineBuffer) hasLines() bool { return l.searchFrom > 0 || l.tooLong }

// partial returns the text after the last newline: a line that is not yet complete.
func (l *lineBuffer) partial() []byte {
	// bytes.IndexByte is vectorised and bytes.LastIndexByte is not, so use IndexByte to find
	// the last chunk that has a newline.
	const step = 512
	end := l.searchFrom
	for end > step && bytes.IndexByte(l.buf[end-step:end], '\n') < 0 {
		end -= step
	}
	return l.buf[bytes.LastIndexByte(l.buf[:end], '\n')+1:]
}

// cut moves the whole lines into f, and the incomplete last line too if withPartial is set. It
// takes f's old buffer in exchange.
func (l *lineBuffer) cut(f *frame, withPartial bool) {
	size := len(l.buf)
	if !withPartial {
		size -= len(l.partial())
	}
	lines, partial := l.buf[:size], l.buf[size:]
	l.buf = f.data[:0]
	l.buf = append(l.buf, partial...)
	f.data, f.swap, f.tooLong = lines, l.swap, l.tooLong
	l.swap, l.searchFrom, l.tooLong, l.skipping = bufferSwap{}, 0, false, l.skipping && !withPartial
}

// release takes back the large buffer if f has it.
func (l *lineBuffer) release(f *frame) {
	if f.swap.active {
		l.large <- f.data
		f.data, f.swap = f.swap.small, bufferSwap{}
	}
}
