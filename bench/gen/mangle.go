package gen

import (
	"math/rand/v2"
	"slices"
)

// Mangle returns a copy of a stream with a few bytes deleted, repeated or inserted, for use in a
// fuzzer's corpus. If seed is 0, the copy is unchanged.
func Mangle(stream []byte, seed uint64) []byte {
	bits := []string{`"`, `\`, `{`, `}`, `[`, `]`, `,`, `:`, "\n", "\x1b[0m", "\xff", "0", `\u001b`, `\ud83c`, `\n::`}
	random := rand.New(rand.NewPCG(seed, uint64(len(stream))))
	stream = slices.Clone(stream)
	for range min(seed, 3) {
		from := random.IntN(len(stream) + 1)
		to := min(len(stream), from+random.IntN(4)*random.IntN(30))
		switch random.IntN(3) {
		case 0:
			stream = slices.Delete(stream, from, to)
		case 1:
			stream = slices.Insert(stream, from, slices.Clone(stream[from:to])...)
		default:
			stream = slices.Insert(stream, from, []byte(bits[random.IntN(len(bits))])...)
		}
	}
	return stream
}
