package mask

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/cstream/cstream/internal/rawjson"
)

// JSON masks every string of a valid JSON value, keys too, as String would mask
// its unescaped text. All other bytes are kept, even the escapes around a
// secret. If there are no secrets it returns value itself.
func (m *Masker) JSON(value []byte) []byte {
	var spans []span
	var unescaped []byte
	for offset, q := range jsonStrings(value) {
		text := []byte(q)
		if bytes.IndexByte(q, '\\') >= 0 {
			unescaped = q.Append(unescaped[:0])
			text = unescaped
		}
		inText, inQuoted := 0, 0 // the same place, with and without escapes
		for _, secret := range m.find(asString(text)) {
			start := inQuoted + escapedSize(q[inQuoted:], secret.start-inText)
			inQuoted = start + escapedSize(q[start:], secret.end-secret.start)
			inText = secret.end
			spans = append(spans, span{offset + start, offset + inQuoted})
		}
	}
	if len(spans) == 0 {
		return value
	}
	return appendMasked(make([]byte, 0, len(value)), asString(value), 0, spans)
}

// jsonStrings yields each string of a valid JSON value, after its offset.
func jsonStrings(value []byte) iter.Seq2[int, rawjson.Quoted] {
	return func(yield func(int, rawjson.Quoted) bool) {
		for rest := value; ; {
			quote := bytes.IndexByte(rest, '"')
			if quote < 0 {
				return
			}
			offset := len(value) - len(rest) + quote + 1
			var q rawjson.Quoted
			q, rest = rawjson.CutString(rest[quote:])
			if !yield(offset, q) {
				return
			}
		}
	}
}

// escapedSize returns how many bytes at the start of q stand for n bytes of
// text. It never cuts an escape in two.
func escapedSize(q rawjson.Quoted, n int) (size int) {
	for n > 0 && size < len(q) {
		switch rest := q[size:]; {
		case rest[0] != '\\':
			size, n = size+1, n-1
		case rest[1] != 'u':
			size, n = size+2, n-1
		case isSurrogatePair(rest):
			size, n = size+12, n-utf8.UTFMax
		default:
			size, n = size+6, n-len(rest[:6].String())
		}
	}
	return size
}

// isSurrogatePair reports whether q starts with two escapes for one character.
func isSurrogatePair(q rawjson.Quoted) bool {
	_, high := q[:6].Halves()
	low, _ := q[6:].Halves()
	return high != 0 && low != 0
}
