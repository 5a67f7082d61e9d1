// Package scan checks a JSON text and says what is wrong with it. It accepts exactly what
// encoding/json accepts.
//
// To find out why package decode skipped a line, compare its error with this package's errors, such as
// [ErrCutShort], using errors.Is. To read JSON yourself, call [Scanner.Reset], consume values with
// [Scanner.Object], [Scanner.Text] and [Scanner.Skip], and then check [Scanner.Err].
package scan

import (
	"iter"

	"github.com/cstream/cstream/internal/rawjson"
)

// The errors that a Scanner reports. A decode.LineError can wrap them too.
var (
	ErrCutShort = rawjson.ErrCutShort
	ErrUnclosed = rawjson.ErrUnclosed
	ErrEscape   = rawjson.ErrEscape
	ErrControl  = rawjson.ErrControl
	ErrSyntax   = rawjson.ErrSyntax
	ErrTooDeep  = rawjson.ErrTooDeep
)

// A Scanner is a position in a JSON text. Skip, Text and Object each validate and consume one
// value, whatever its type.
//
// The first error moves the Scanner to the end of the text, so loops end by themselves and Err
// needs to be checked only once.
type Scanner struct {
	src   []byte
	text  rawjson.Text // validates src
	pos   int          // past the end of src after an error
	depth int
}

// Reset starts on a new text.
func (s *Scanner) Reset(src []byte) {
	s.src, s.pos, s.depth = src, 0, 0
	s.text.Load(src)
}

// Err returns the first error since Reset.
func (s *Scanner) Err() error { return s.text.Err() }

// Offset returns how many bytes have been consumed.
func (s *Scanner) Offset() int { return min(s.pos, len(s.src)) }

// AtEnd reports whether only white space is left.
func (s *Scanner) AtEnd() bool { return s.peek() == 0 && s.pos >= len(s.src) }

// Skip consumes the next value.
func (s *Scanner) Skip() { s.pos = s.text.Skip(s.pos, s.depth) }

// Text consumes the next value. It returns the value unescaped if it is a string, and
// otherwise nil. The result may share memory with the text given to Reset.
func (s *Scanner) Text() []byte {
	isString, start := s.peek() == '"', s.pos
	if s.Skip(); !isString || s.Err() != nil {
		return nil
	}
	return new(rawjson.Tree).Unquote(s.src[start+1 : s.pos-1])
}

// Object yields the keys of the next value, unescaped, if it is an object. The loop's body
// must consume exactly one value for each key.
func (s *Scanner) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.peek() != '{' || s.depth == rawjson.MaxDepth {
			s.Skip()
			return
		}
		s.pos++
		s.depth++
		for isFirst := true; s.peek() != '}'; isFirst = false {
			if !isFirst && !s.expect(',') || !yield(s.key()) {
				return
			}
		}
		s.pos++
		s.depth--
	}
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *Scanner) peek() byte {
	if s.pos = s.text.SkipSpace(s.pos); s.pos >= len(s.src) {
		return 0
	}
	return s.src[s.pos]
}

// key consumes a key and its colon, and returns the key.
func (s *Scanner) key() []byte {
	if s.peek() != '"' {
		s.expect('"')
	}
	key := s.Text()
	s.expect(':')
	return key
}

func (s *Scanner) expect(c byte) bool {
	if s.peek() != c {
		s.pos = s.text.Unexpected(s.pos)
		return false
	}
	s.pos++
	return true
}
