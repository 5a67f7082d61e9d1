package vector

import (
	"slices"
	"strings"
	"testing"
)

var sieveWords = strings.Fields(`key :// password pass token secret credential auth cookie login mysql mongo
	ldap curl bearer &sig= pwd redis-cli identified`)

// checkSieve checks that this machine's kernel agrees with siftInGo.
func checkSieve(t *testing.T, text []byte) {
	t.Helper()
	s := NewSieve(sieveWords)
	padded := append(slices.Clone(text), make([]byte, 2*step)...)
	places := make([]uint64, len(text)/step+1)
	siftInGo(s, places, padded)
	var want []int
	for at := range text {
		if places[at/step]>>(at%step)&1 != 0 {
			want = append(want, at)
		}
	}
	if got := slices.Collect(s.Places(text)); !slices.Equal(got, want) {
		t.Fatalf("%q: got %v, want %v", text, got, want)
	}
}

func TestASieveFindsEachWordAtEveryPlace(t *testing.T) {
	s := NewSieve(sieveWords)
	for _, word := range sieveWords {
		for place := range 34 * step {
			if place > 2*step && place < 31*step {
				continue
			}
			for _, rest := range []string{"", "é", strings.Repeat("x", step)} {
				text := strings.Repeat("x", place) + strings.ToUpper(word[:1]) + word[1:] + rest
				if got := slices.Collect(s.Places([]byte(text))); !slices.Equal(got, []int{place}) {
					t.Fatalf("%s at %d, before %q: got %v", word, place, rest, got)
				}
			}
		}
	}
}

func FuzzSieveAgreesWithGo(f *testing.F) {
	f.Add([]byte(strings.Repeat("the KEY é to https://a, \xeb\xe5\xf9 passes a token; ", 99)))
	f.Add([]byte("xxxy" + strings.Repeat("x", step-3) + "ke")) // a stale y in the last step's buffer would complete "key"
	f.Fuzz(checkSieve)
}
