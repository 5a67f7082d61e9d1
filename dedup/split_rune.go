package dedup

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/wire"
)

// A splitRune mends characters that the agent, counting in UTF-16, cut between
// two deltas.
type splitRune struct {
	high uint16 // the first half of one, held back
}

// replacement stands for half a character.
var replacement = []byte(string(utf8.RuneError))

// join returns ev's text with a half from before it mended, and a half at its
// end held back. The result may be built in scratch.
func (s *splitRune) join(ev *wire.Event, scratch *[]byte) []byte {
	text, before := ev.Text, s.high
	if len(text) == 0 {
		return nil
	}
	s.high = ev.HighHalf
	if s.high != 0 {
		text = text[:len(text)-len(replacement)]
	}
	if before == 0 {
		return text
	}
	if ev.LowHalf != 0 {
		text = text[len(replacement):]
	}
	*scratch = utf8.AppendRune((*scratch)[:0], utf16.DecodeRune(rune(before), rune(ev.LowHalf)))
	*scratch = append(*scratch, text...)
	return *scratch
}

// end returns what stands for a half whose partner never came.
func (s *splitRune) end() []byte {
	if s.high == 0 {
		return nil
	}
	s.high = 0
	return replacement
}
