package rawjson

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// Quoted is the text between the quotes of a valid JSON string, with its escapes in place. Nil
// means that there was no string, and empty means that the string was "".
type Quoted []byte

// unescaped maps the letter of each two-byte escape to the byte it stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// String returns q unescaped.
func (q Quoted) String() string {
	if bytes.IndexByte(q, '\\') < 0 {
		return string(q)
	}
	var small [256]byte
	return string(q.Append(small[:0]))
}

// Append appends q, unescaped, to dst. Half a surrogate pair becomes U+FFFD.
func (q Quoted) Append(dst []byte) []byte {
	dst = slices.Grow(dst, len(q))
	for {
		i := bytes.IndexByte(q, '\\')
		if i < 0 {
			return append(dst, q...)
		}
		dst, q = append(dst, q[:i]...), q[i:]
		if c := unescaped[q[1]]; c != 0 {
			dst, q = append(dst, c), q[2:]
			continue
		}
		r := codeUnit(q)
		q = q[6:]
		if pair := utf16.DecodeRune(r, codeUnit(q)); pair != utf8.RuneError {
			r, q = pair, q[6:]
		}
		dst = utf8.AppendRune(dst, r)
	}
}

// CutLine returns the text before and after the first escaped newline in q.
func (q Quoted) CutLine() (line, rest Quoted) {
	for i := 0; ; i += 2 {
		n := bytes.IndexByte(q[i:], '\\')
		if n < 0 {
			return q, nil
		}
		i += n
		switch {
		case q[i+1] == 'n':
			return q[:i], q[i+2:]
		case codeUnit(q[i:]) == '\n':
			return q[:i], q[i+6:]
		}
	}
}

// Halves returns the low surrogate that q starts with and the high surrogate that q ends with.
// Each is 0 if it is absent. They occur when a string was split in the middle of a surrogate
// pair.
func (q Quoted) Halves() (low, high uint16) {
	if len(q) < 6 {
		return 0, 0
	}
	if r := codeUnit(q); 0xDC00 <= r && r <= 0xDFFF {
		low = uint16(r)
	}
	head, tail := q[:len(q)-6], q[len(q)-6:]
	if r := codeUnit(tail); 0xD800 <= r && r <= 0xDBFF {
		if backslashes := len(head) - len(bytes.TrimRight(head, `\`)); backslashes%2 == 0 {
			high = uint16(r)
		}
	}
	return low, high
}

// codeUnit returns the value of the \uXXXX that b starts with, or -1.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	var r rune
	for _, c := range b[2:6] {
		switch letter := c | 0x20; {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case 'a' <= letter && letter <= 'f':
			r = r<<4 | rune(letter-'a'+10)
		default:
			return -1
		}
	}
	return r
}
