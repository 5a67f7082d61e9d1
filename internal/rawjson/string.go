package rawjson

import (
	"encoding/binary"
	"math/bits"
)

// vectorAfter is how far into a string the vector path takes over. Keys and
// ids end sooner than it would pay for its call.
const vectorAfter = 40

// StringEnd passes the string at src[i].
func StringEnd(src []byte, i int) (end int, err error) {
	end, _, err = stringEndAfter(src, i+1, i+1)
	return end, err
}

// CutString returns the string that src starts with and what follows, or nils.
func CutString(src []byte) (q Quoted, rest []byte) {
	if byteAt(src, 0) != '"' {
		return nil, nil
	}
	end := plainEnd(src, 1)
	if byteAt(src, end) == '"' {
		return src[1:end], src[end+1:]
	}
	end, _, err := stringEndAfter(src, 1, end)
	if err != nil {
		return nil, nil
	}
	return src[1 : end-1], src[end:]
}

// plainEnd passes the plain start of a short string, eight bytes at a time.
func plainEnd(src []byte, i int) int {
	for limit := min(i+vectorAfter, len(src)-7); i < limit; i += 8 {
		if stops := stopBytes(binary.LittleEndian.Uint64(src[i : i+8])); stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	return i
}

// stringEndAfter passes a string whose text starts at src[start] and is plain up to
// src[plain]. If escaped is false it has no escapes.
func stringEndAfter(src []byte, start, plain int) (end int, escaped bool, err error) {
	for i := plain; ; {
		if i+8 <= len(src) {
			stops := stopBytes(binary.LittleEndian.Uint64(src[i:]))
			if stops == 0 {
				i += 8
				if i-start >= vectorAfter && useVector && len(src)-i >= vectorSize {
					i, escaped = i+passVector(src[i:]), true
				}
				continue
			}
			i += bits.TrailingZeros64(stops) / 8
		} else if i >= len(src) {
			return 0, false, ErrUnclosed
		}
		switch c := src[i]; {
		case c == '"':
			return i + 1, escaped, nil
		case c == '\\':
			size, err := escapeSize(src[i:])
			if err != nil {
				return 0, false, err
			}
			i, escaped = i+size, true
			if size == 2 && useVector && len(src)-i >= vectorSize { // more escapes are likely
				i += passVector(src[i:])
			}
		case c < ' ':
			return 0, false, ErrControl
		default:
			i++
		}
	}
}

// stopBytes sets the top bit of the first of eight bytes that is a quote, a
// backslash or a control character. Bits above that one mean nothing.
func stopBytes(w uint64) uint64 {
	const ones = 0x0101010101010101
	// Flipping bit 1 moves the quote to 0x20, next to the control characters,
	// so that one subtraction finds them all.
	quoteOrControl := (w ^ ones*0x02) - ones*0x21
	backslash := (w ^ ones*'\\') - ones
	return (quoteOrControl | backslash) &^ w & (ones * 0x80)
}

// escapeSize validates the escape that b starts with.
func escapeSize(b []byte) (int, error) {
	switch {
	case len(b) < 2 || b[1] == 'u' && len(b) < 6:
		return 0, ErrUnclosed
	case unescaped[b[1]] != 0:
		return 2, nil
	case codeUnit(b) >= 0:
		return 6, nil
	}
	return 0, ErrEscape
}
