package dedup

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cstream/cstream/decode/wire"
)

// A splitRune rejoins a UTF-16 surrogate pair that the agent split between two deltas.
type splitRune struct {
	high uint16 // the high surrogate that is held back, or 0
}

// replacement is U+FFFD, which the decoder writes for a lone surrogate.
var replacement = []byte(string(utf8.RuneError))

// join returns ev's text, beginning with the rejoined character if a high surrogate was held back.
// If the text ends in a high surrogate, join holds it back. The result may be built in scratch.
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

// end returns U+FFFD if a high surrogate is still held back, and otherwise nil.
func (s *splitRune) end() []byte {
	if s.high == 0 {
		return nil
	}
	s.high = 0
	return replacement
}
