package dedup

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cstream/cstream/decode"
)

// A seam mends characters that the CLI, counting in UTF-16, cut between two
// deltas.
type seam struct {
	high uint16 // the first half of one, held back
}

// replacement stands for half a character.
var replacement = []byte(string(utf8.RuneError))

// join returns wire's text with a half from before it mended, and a half at
// its end held back. The result may be built in scratch.
func (s *seam) join(wire *decode.Event, scratch *[]byte) []byte {
	text, before := wire.Text, s.high
	if len(text) == 0 {
		return nil
	}
	if s.high = wire.HighHalf; s.high != 0 {
		text = text[:len(text)-len(replacement)]
	}
	if before == 0 {
		return text
	}
	if wire.LowHalf != 0 {
		text = text[len(replacement):]
	}
	*scratch = utf8.AppendRune((*scratch)[:0], utf16.DecodeRune(rune(before), rune(wire.LowHalf)))
	*scratch = append(*scratch, text...)
	return *scratch
}

// end returns what stands for a half whose partner never came.
func (s *seam) end() []byte {
	if s.high == 0 {
		return nil
	}
	s.high = 0
	return replacement
}
