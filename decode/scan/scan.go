// Package scan goes through a JSON text in order, and says what is wrong with it. It
// accepts exactly what encoding/json accepts.
package scan

import (
	"bytes"
	"cmp"
	"iter"

	"github.com/cstream/cstream/internal/rawjson"
)

// The faults that a Scanner reports, and that a decode.LineError can hold.
var (
	ErrCutShort = rawjson.ErrCutShort
	ErrUnclosed = rawjson.ErrUnclosed
	ErrEscape   = rawjson.ErrEscape
	ErrControl  = rawjson.ErrControl
	ErrSyntax   = rawjson.ErrSyntax
	ErrTooDeep  = rawjson.ErrTooDeep
)

// A Scanner is a position in a JSON text. Skip, Text and Object each validate and pass
// one value, whatever its type.
//
// The first fault moves the Scanner to the end of the text, so that loops end by
// themselves and Err need be checked only once.
type Scanner struct {
	src   []byte
	text  rawjson.Text // of src
	pos   int
	depth int
	err   error
}

// Reset starts on a new text.
func (s *Scanner) Reset(src []byte) {
	*s = Scanner{src: src, text: s.text}
	s.text.Load(src)
}

// Err returns the first fault since Reset.
func (s *Scanner) Err() error { return s.err }

// Offset returns how many bytes have been passed.
func (s *Scanner) Offset() int { return s.pos }

// AtEnd reports whether only white space is left.
func (s *Scanner) AtEnd() bool { return s.peek() == 0 && s.pos == len(s.src) }

// Skip passes the next value.
func (s *Scanner) Skip() {
	switch s.peek() {
	case '"':
		s.advance(s.text.StringEnd(s.pos))
	case '{':
		for range s.Object() {
			s.Skip()
		}
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
			s.Skip()
		}
	default:
		s.advance(rawjson.ScalarEnd(s.src, s.pos))
	}
}

// Text returns the next value unescaped, or nil if it is no string. It may alias the text.
func (s *Scanner) Text() []byte {
	isString, start := s.peek() == '"', s.pos
	if s.Skip(); !isString || s.err != nil {
		return nil
	}
	q := rawjson.Quoted(s.src[start+1 : s.pos-1])
	if bytes.IndexByte(q, '\\') < 0 {
		return q
	}
	return q.Append(nil)
}

// Object yields an object's keys, unescaped. The loop's body must pass one value.
func (s *Scanner) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.peek() != '{' {
			s.Skip()
			return
		}
		for more := s.open('}'); more && yield(s.key()); {
			more = s.next('}')
		}
	}
}

// peek passes white space and returns the next byte, or 0 at the end.
func (s *Scanner) peek() byte {
	for ; s.pos < len(s.src); s.pos++ {
		if c := s.src[s.pos]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// open enters an array or object, and reports whether it has a first item.
func (s *Scanner) open(closer byte) bool {
	if s.depth == rawjson.MaxDepth {
		s.advance(0, ErrTooDeep)
		return false
	}
	s.pos++
	if s.peek() == closer {
		s.pos++
		return false
	}
	s.depth++
	return true
}

// next passes what follows an item, and reports whether another comes.
func (s *Scanner) next(closer byte) bool {
	if s.peek() == closer {
		s.pos, s.depth = s.pos+1, s.depth-1
		return false
	}
	return s.expect(',')
}

// key passes a key and its colon.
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
		s.advance(0, rawjson.Unexpected(s.src, s.pos))
		return false
	}
	s.pos++
	return true
}

func (s *Scanner) advance(pos int, err error) {
	s.pos, s.err = pos, cmp.Or(s.err, err)
	if s.err != nil {
		s.pos = len(s.src)
	}
}
