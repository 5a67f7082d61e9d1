// Package scan reads JSON in one validating pass, without allocating. A Scanner
// goes through a text in order, and a Tree indexes one for lookups by key.
//
// Both accept exactly what encoding/json accepts.
package scan

import (
	"errors"
	"iter"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 10_000

// The faults that a Scanner reports.
var (
	ErrCutShort = errors.New("JSON is cut short")
	ErrUnclosed = errors.New("string is never closed")
	ErrEscape   = errors.New("bad escape in a string")
	ErrControl  = errors.New("control character in a string")
	ErrSyntax   = errors.New("not valid JSON")
	ErrTooDeep  = errors.New("nested deeper than the limit of 10,000 levels")
)

// A Scanner is a position in a JSON text. Each reading method consumes exactly
// one value. If that value is of another type than the method reads, it is
// validated and skipped, and the method returns its zero result.
//
// The first fault moves the Scanner to the end of the text, so that loops end
// by themselves and Err need be checked only once. Results alias the text.
type Scanner struct {
	src   []byte
	pos   int
	depth int
	err   error
	arena []byte // strings that had to be unescaped
}

// A Member is one key of an object, unescaped, with its value as JSON.
type Member = struct{ Key, Value []byte }

// Reset starts on a new text. Results from earlier texts stay valid.
func (s *Scanner) Reset(src []byte) { s.src, s.pos, s.depth, s.err = src, 0, 0, nil }

// Recycle ends the loan of all unescaped strings, and reuses their memory.
func (s *Scanner) Recycle() { s.arena = s.arena[:0] }

// Err returns the first fault since Reset.
func (s *Scanner) Err() error { return s.err }

// Offset returns how many bytes have been consumed.
func (s *Scanner) Offset() int { return s.pos }

// Peek passes white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.src); s.pos++ {
		if c := s.src[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// AtEnd reports whether only white space is left.
func (s *Scanner) AtEnd() bool {
	s.Peek()
	return s.pos == len(s.src)
}

// Object yields an object's keys. The loop's body must consume one value.
func (s *Scanner) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.open('{', '}'); more && yield(s.key()); {
			more = s.next('}')
		}
	}
}

// Skip validates the next value and passes it.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.quoted()
	case '{':
		for more := s.open('{', '}'); more; more = s.next('}') {
			s.quotedKey()
			s.Skip()
		}
	case '[':
		for more := s.open('[', ']'); more; more = s.next(']') {
			s.Skip()
		}
	default:
		s.scalar()
	}
}

// scalar passes a number, true, false or null.
func (s *Scanner) scalar() {
	switch byteAt(s.src, s.pos) {
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.number()
	}
}

// open enters an array or object, and reports whether it has a first item.
func (s *Scanner) open(opener, closer byte) bool {
	if s.Peek() != opener {
		s.Skip()
		return false
	}
	if s.depth == MaxDepth {
		s.fail(ErrTooDeep)
		return false
	}
	s.pos++
	if s.Peek() == closer {
		s.pos++
		return false
	}
	s.depth++
	return true
}

// next passes what follows an item, and reports whether another comes.
func (s *Scanner) next(closer byte) bool {
	switch s.Peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.unexpected()
	}
	return false
}

func (s *Scanner) key() []byte {
	key, escaped := s.quotedKey()
	if escaped {
		return s.Unquote(key)
	}
	return key
}

// quotedKey consumes a key and its colon.
func (s *Scanner) quotedKey() (key Quoted, escaped bool) {
	if s.Peek() == '"' {
		key, escaped = s.quoted()
		if s.Peek() == ':' {
			s.pos++
			return key, escaped
		}
	}
	s.unexpected()
	return nil, false
}

func (s *Scanner) literal(word string) {
	end := s.pos + len(word)
	if end <= len(s.src) && string(s.src[s.pos:end]) == word {
		s.pos = end
		return
	}
	s.fail(ErrSyntax)
}

func (s *Scanner) unexpected() {
	if s.pos == len(s.src) {
		s.fail(ErrCutShort)
	}
	s.fail(ErrSyntax)
}

func (s *Scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.pos = len(s.src)
}
