// Package vector holds the loops that look at every byte of a stream. Each is written
// in Go, and again as a kernel in AVX2 and in NEON, which must agree with that.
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
	// Special has the quotes, the backslashes and the control characters.
	Special Bitmap
	// Stops has the bytes at which a string ends or needs a closer look: the quotes and
	// control characters that are not escaped, and what is escaped but is not in escapeTable.
	Stops Bitmap

	notASCII []byte // 1 for each step that has such a byte, and then a 0
}

// Set marks a text that does not start inside an escape. Both bitmaps have the place just
// after it too, so that a search always ends.
func (m *Marks) Set(text []byte) {
	whole := len(text) / step
	steps := whole + 2
	all := slices.Grow(m.Special[:0], 17*steps)
	m.Special, m.Stops, m.notASCII = all[:8*steps], all[8*steps:16*steps], all[16*steps:17*steps]
	isEscaped := mark(m, 0, text[:whole*step], false)
	var last [step]byte // its zeros are control characters
	copy(last[:], text[whole*step:])
	mark(m, whole, last[:], isEscaped)
	m.notASCII[whole+1] = 0
}

// ValidUTF8 is utf8.Valid for the text that was marked. It reads only what is not ASCII.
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

// escapeTable has the letter of each plain escape at the place (letter+1)/2%16. It lacks u,
// which has digits to check, and b, whose place is taken. The 1 keeps a zero from finding itself.
var escapeTable = [16]byte{0: 1, 1: '"', 3: 'f', 7: 'n', 8: '/', 9: 'r', 10: 't', 14: '\\'}

// markInGo fills in the marks of whole steps, from the given one on. It is told whether
// their first byte is escaped, and returns whether the next one is.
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

// Next returns the first place from i on whose bit is set.
func (b Bitmap) Next(i int) int {
	at := uint(i) / 8
	for wanted := ^uint64(0) << (i & 7); ; at, wanted = at+8, ^uint64(0) {
		if word := binary.LittleEndian.Uint64(b[at:at+8:at+8]) & wanted; word != 0 {
			return int(8*at) + bits.TrailingZeros64(word)
		}
	}
}

// Near is a faster Next, which looks no further than i+56 and may return that place.
func (b Bitmap) Near(i int) int {
	at := uint(i) / 8
	return i + bits.TrailingZeros64(binary.LittleEndian.Uint64(b[at:at+8:at+8])>>(i&7)|1<<56)
}
