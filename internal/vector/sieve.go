package vector

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// sieveDepth is how many bytes at the start of a word a Sieve looks at.
const sieveDepth = 5

// A Sieve rules out most places in a text as the start of any of some twenty words, in
// any letter case. It goes by the low four bits of each byte.
type Sieve struct {
	// Words fall into two sets of eight groups. For each byte of a word, each set, and each
	// value of the byte's low bits, this has a bit for the groups that allow it.
	allowed [sieveDepth][2][16]byte
}

// NewSieve returns a Sieve for words, of which none is empty.
func NewSieve(words []string) *Sieve {
	words = slices.Sorted(slices.Values(words))
	for i := len(words) - 1; i > 0; i-- {
		if slices.ContainsFunc(words[:i], func(start string) bool { return strings.HasPrefix(words[i], start) }) {
			words = slices.Delete(words, i, i+1)
		}
	}
	// Past its end a word allows anything, so the short ones get groups of their own.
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

// Places yields, in order, the places in a text that are not ruled out.
func (s *Sieve) Places(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var room [32]uint64
		var last [step + sieveDepth]byte
		for at := 0; at < len(text); {
			part := text[at:]
			if len(part) < len(last) {
				clear(last[copy(last[:], part):])
				part = last[:]
			}
			places := room[:min(len(room), (len(part)-sieveDepth)/step)]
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

// siftInGo gives each word of places a bit for each byte of a step of text, which must go
// on for sieveDepth bytes more.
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
