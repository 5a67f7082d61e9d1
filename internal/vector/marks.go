// Package vector holds the loops that examine every byte of a stream. Each loop is written in
// Go, and again as an assembly kernel for AVX2 and for NEON. The kernels must agree with the
// Go version.
package vector

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/segmentio/asm/utf8"
)

// step is how many bytes a kernel takes at a time.
const step = 64

// Marks says where the strings of a JSON text may end. The zero value is ready to use.
type Marks struct {
	// Special marks the quotes, the backslashes and the control characters.
	Special Bitmap
	// Stops marks the bytes at which a string ends or needs further checks: unescaped quotes
	// and control characters, and escaped bytes that are not in escapeTable.
	Stops Bitmap

	notASCII []byte // for each step, 1 if it has a non-ASCII byte and otherwise 0; then a final 0
}

// Set computes the marks of a text, which must not start inside an escape. Both bitmaps also
// mark the offset just after the text, so that a search always ends.
func (m *Marks) Set(text []byte) {
	whole := len(text) / step
	steps := whole + 2
	all := slices.Grow(m.Special[:0], 17*steps)
	m.Special, m.Stops, m.notASCII = all[:8*steps], all[8*steps:16*steps], all[16*steps:17*steps]
	isEscaped := mark(m, 0, text[:whole*step], false)
	var last [step]byte // the padding zeros count as control characters, which marks the end of the text
	copy(last[:], text[whole*step:])
	mark(m, whole, last[:], isEscaped)
	m.notASCII[whole+1] = 0
}

// ValidUTF8 is like utf8.Valid, for the text given to Set. It reads only the steps that have
// non-ASCII bytes.
func (m *Marks) ValidUTF8(text []byte) bool {
	for end := 0; ; {
		skip := bytes.IndexByte(m.notASCII[end:], 1)
		if skip < 0 {
			return true
		}
		start := end + skip
		end = start + bytes.IndexByte(m.notASCII[start:], 0)
		if !utf8.Valid(text[start*step : min(end*step, len(text))]) {
			return false
		}
	}
}

// escapeTable is a hash table of the letters that may follow a backslash and need no further
// check. A letter's index is (letter+1)/2%16. The table lacks u, which has digits to check,
// and b, whose index is taken. Index 0 holds a 1 so that a zero byte does not match it.
var escapeTable = [16]byte{0: 1, 1: '"', 3: 'f', 7: 'n', 8: '/', 9: 'r', 10: 't', 14: '\\'}

// markInGo fills in the marks for text, which is a whole number of steps and begins at step
// number first. isEscaped says whether the first byte of text is escaped. The result says
// whether the byte after text is escaped.
func markInGo(m *Marks, first int, text []byte, isEscaped bool) bool {
	for at := first; len(text) > 0; at, text = at+1, text[step:] {
		var special, stops uint64
		var high byte
		for i, c := range text[:step] {
			isEnd := c == '"' || c < ' '
			if isEnd || c == '\\' {
				special |= 1 << i
			}
			if isEscaped && escapeTable[(c+1)/2%16] != c || !isEscaped && isEnd {
				stops |= 1 << i
			}
			isEscaped, high = !isEscaped && c == '\\', high|c>>7
		}
		binary.LittleEndian.PutUint64(m.Special[8*at:], special)
		binary.LittleEndian.PutUint64(m.Stops[8*at:], stops)
		m.notASCII[at] = high
	}
	return isEscaped
}

// A Bitmap has a bit for each byte of a text, lowest first.
type Bitmap []byte

// Next returns the first offset at or after i whose bit is set.
func (b Bitmap) Next(i int) int {
	at := uint(i) / 8
	for wanted := ^uint64(0) << (i & 7); ; at, wanted = at+8, ^uint64(0) {
		if word := binary.LittleEndian.Uint64(b[at:at+8:at+8]) & wanted; word != 0 {
			return int(8*at) + bits.TrailingZeros64(word)
		}
	}
}

// Near is a faster Next for short distances. It returns i+56 if no earlier bit is set.
func (b Bitmap) Near(i int) int {
	at := uint(i) / 8
	return i + bits.TrailingZeros64(binary.LittleEndian.Uint64(b[at:at+8:at+8])>>(i&7)|1<<56)
}
