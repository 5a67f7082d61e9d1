package vector

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// sieveDepth is how many bytes at the start of each word a Sieve compares.
const sieveDepth = 5

// A Sieve quickly finds the offsets in a text at which one of a list of words may start, in
// any letter case. It suits about twenty words. It compares only the low four bits of each
// byte, so the caller must check each match.
type Sieve struct {
	// The words are divided into two sets of eight groups. allowed[i][set][low] has one bit for each
	// group in the set. The bit is set if some word in the group matches a byte at position i whose
	// low four bits equal low.
	allowed [sieveDepth][2][16]byte
}

// NewSieve returns a Sieve for the words. No word may be empty.
func NewSieve(words []string) *Sieve {
	words = slices.Sorted(slices.Values(words))
	// Drop each word that starts with another word, since the shorter word matches there too.
	for i := len(words) - 1; i > 0; i-- {
		if slices.ContainsFunc(words[:i], func(start string) bool { return strings.HasPrefix(words[i], start) }) {
			words = slices.Delete(words, i, i+1)
		}
	}
	// A word matches any byte past its end, which weakens its whole group. Sorting by length
	// gives the short words groups of their own.
	slices.SortStableFunc(words, func(a, b string) int { return len(a) - len(b) })
	s := new(Sieve)
	for n, word := range words {
		set, group := min(n/8, 1), byte(1)<<(n%8)
		for i := range sieveDepth {
			for low := range 16 {
				if i >= len(word) || int(word[i]&15) == low {
					s.allowed[i][set][low] |= group
				}
			}
		}
	}
	return s
}

// Places yields, in order, the offsets in text at which one of the words may start.
func (s *Sieve) Places(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var buf [32]uint64
		var last [step + sieveDepth]byte
		for at := 0; at < len(text); {
			part := text[at:]
			if len(part) < len(last) {
				clear(last[copy(last[:], part):])
				part = last[:]
			}
			places := buf[:min(len(buf), (len(part)-sieveDepth)/step)]
			sift(s, places, part)
			for _, word := range places {
				for ; word != 0; word &= word - 1 {
					if place := at + bits.TrailingZeros64(word); place < len(text) && !yield(place) {
						return
					}
				}
				at += step
			}
		}
	}
}

// siftInGo sets a bit in places for each offset in text at which a word may start. Each
// element of places covers one step. The text must extend sieveDepth bytes past the last step.
func siftInGo(s *Sieve, places []uint64, text []byte) {
	clear(places)
	for at := range step * len(places) {
		first, second := byte(0xff), byte(0xff)
		for i := 0; i < sieveDepth && first|second != 0; i++ {
			low := text[at+i] & 15
			first, second = first&s.allowed[i][0][low], second&s.allowed[i][1][low]
		}
		if first|second != 0 {
			places[at/step] |= 1 << (at % step)
		}
	}
}
