package rawjson

import (
	"cmp"

	"github.com/cstream/cstream/internal/vector"
)

// A Text is JSON to be validated, with bitmaps that make it fast to find the ends of its
// strings. The zero value is an empty text.
//
// Its methods take the offset at which a part of the text starts, and return the offset after
// that part. After an error they return an offset past the end of the text. Every test of a
// byte fails there, so callers need not check for an error after each step.
type Text struct {
	src     []byte
	marks   vector.Marks
	oneLine bool  // a newline does not count as white space
	err     error // the first error
}

// Load starts on a new text.
func (t *Text) Load(src []byte) {
	t.src, t.oneLine, t.err = src, false, nil
	t.marks.Set(src)
}

// ValidUTF8 reports whether the text is valid UTF-8.
func (t *Text) ValidUTF8() bool { return t.marks.ValidUTF8(t.src) }

// Err returns the first error since Load.
func (t *Text) Err() error { return t.err }

// fail records err, unless there is an earlier error, and returns an offset past the end.
func (t *Text) fail(err error) int {
	t.err = cmp.Or(t.err, err)
	return len(t.src) + 1
}

// Unexpected records that the byte at i, or the end of the text, is not allowed there.
func (t *Text) Unexpected(i int) int {
	if i >= len(t.src) {
		return t.fail(ErrCutShort)
	}
	return t.fail(ErrSyntax)
}

// Skip validates and skips the value at i, which is nested in depth arrays and objects.
func (t *Text) Skip(i, depth int) int {
	opener := byteAt(t.src, i)
	switch {
	case opener == '"':
		if end := t.plainEnd(i); t.has(end, '"') {
			return end + 1
		}
		return t.SkipString(i)
	case opener <= ' ' && t.SkipSpace(i) > i:
		return t.Skip(t.SkipSpace(i), depth)
	case opener != '{' && opener != '[':
		return t.skipScalar(i)
	case depth == MaxDepth:
		return t.fail(ErrTooDeep)
	}
	if i = t.SkipSpace(i + 1); t.has(i, closerOf(opener)) {
		return i + 1
	}
	return t.skipItems(i, depth+1, opener)
}

// closerOf returns ] for [ and } for {. In ASCII each closer is two after its opener.
func closerOf(opener byte) byte { return opener + 2 }

// skipItems skips the rest of an array or object, from the start of an item.
func (t *Text) skipItems(i, depth int, opener byte) int {
	for ; ; i++ {
		if opener == '{' {
			if end := t.plainEnd(i); t.has(end, '"') && t.has(end+1, ':') {
				i = end + len(`":`)
			} else {
				_, _, i = t.skipKey(i)
			}
		}
		if i = t.Skip(i, depth); t.has(i, ',') {
			continue
		}
		if i = t.SkipSpace(i); t.has(i, closerOf(opener)) {
			return i + 1
		} else if !t.has(i, ',') {
			return t.Unexpected(i)
		}
	}
}

// plainEnd returns the offset of the closing quote if a short string without escapes starts at
// i. Otherwise it returns an offset at which there is no quote.
func (t *Text) plainEnd(i int) int {
	if t.has(i, '"') {
		return t.marks.Special.Near(i + 1)
	}
	return i
}

// skipKey skips a key and its colon. It is the general path, for keys that plainEnd cannot
// handle. It also returns the offsets at which the key's text starts and ends.
func (t *Text) skipKey(i int) (key, keyEnd, end int) {
	i = t.SkipSpace(i)
	end = t.SkipString(i)
	colon := t.SkipSpace(end)
	if !t.has(colon, ':') {
		return 0, 0, t.Unexpected(colon)
	}
	return i + 1, end - 1, colon + 1
}

// SkipString validates and skips a string.
func (t *Text) SkipString(i int) int {
	src := t.src
	if !t.has(i, '"') {
		return t.Unexpected(i)
	}
	for {
		switch i = t.marks.Stops.Next(i + 1); {
		case i >= len(src):
			return t.fail(ErrUnclosed)
		case src[i] == '"':
			return i + 1
		case src[i] < ' ':
			return t.fail(ErrControl)
		case src[i] == 'u' && len(src)-i < len("u0000"):
			return t.fail(ErrUnclosed)
		case unescaped[src[i]] == 0 && codeUnit(src[i-1:]) < 0:
			return t.fail(ErrEscape)
		}
	}
}

// skipScalar skips a number, true, false or null.
func (t *Text) skipScalar(i int) int {
	rest := t.src[min(i, len(t.src)):]
	digits := 0
	for digits < len(rest) && isDigit(rest[digits]) && rest[0] != '0' {
		digits++
	}
	switch {
	case digits > 0 && digits < len(rest) && rest[digits] != '.' && rest[digits]|0x20 != 'e':
		return i + digits // a whole number, as most are
	case len(rest) >= 5 && string(rest[:5]) == "false":
		return i + 5
	case len(rest) >= 4 && (string(rest[:4]) == "true" || string(rest[:4]) == "null"):
		return i + 4
	}
	return t.skipNumber(i)
}

func (t *Text) skipNumber(i int) int {
	src := t.src
	if t.has(i, '-') {
		i++
	}
	if t.has(i, '0') {
		i++
	} else {
		i = t.skipDigits(i)
	}
	if t.has(i, '.') {
		i = t.skipDigits(i + 1)
	}
	if byteAt(src, i)|0x20 != 'e' {
		return i
	}
	if sign := byteAt(src, i+1); sign == '+' || sign == '-' {
		i++
	}
	return t.skipDigits(i + 1)
}

// skipDigits skips one digit or more.
func (t *Text) skipDigits(i int) int {
	src, end := t.src, i
	for uint(end) < uint(len(src)) && isDigit(src[end]) {
		end++
	}
	if end == i {
		return t.Unexpected(i)
	}
	return end
}

// SkipSpace skips any white space.
func (t *Text) SkipSpace(i int) int {
	for {
		c := byteAt(t.src, i)
		if c > ' ' || c != ' ' && c != '\t' && c != '\r' && (c != '\n' || t.oneLine) {
			return i
		}
		i++
	}
}

// has reports whether the byte at offset i is c. The offset may be out of range.
func (t *Text) has(i int, c byte) bool { return uint(i) < uint(len(t.src)) && t.src[i] == c }

func byteAt(src []byte, i int) byte {
	if uint(i) < uint(len(src)) {
		return src[i]
	}
	return 0
}
