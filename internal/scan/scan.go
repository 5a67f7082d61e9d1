// Package scan reads JSON in one validating pass, without allocating. A Scanner
// says what is wrong with a text, and a Tree indexes one for lookups by key.
//
// Both accept exactly what encoding/json accepts.
package scan

import "errors"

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

// A Scanner is a position in a JSON text, which it validates value by value.
//
// The first fault moves the Scanner to the end of the text, so that loops end
// by themselves and Err need be checked only once.
type Scanner struct {
	src   []byte
	pos   int
	depth int
	err   error
}

// A Member is one key of an object, unescaped, with its value as JSON.
type Member = struct{ Key, Value []byte }

// Reset starts on a new text.
func (s *Scanner) Reset(src []byte) { s.src, s.pos, s.depth, s.err = src, 0, 0, nil }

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

// Skip validates the next value and passes it.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.quoted()
	case '{':
		for more := s.open('}'); more; more = s.next('}') {
			s.key()
			s.Skip()
		}
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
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
func (s *Scanner) open(closer byte) bool {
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

// key passes a key and its colon.
func (s *Scanner) key() {
	if s.Peek() == '"' {
		s.quoted()
		if s.Peek() == ':' {
			s.pos++
			return
		}
	}
	s.unexpected()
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
