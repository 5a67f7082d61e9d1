//go:build (!amd64 && !arm64) || purego

package vector

func mark(m *Marks, first int, text []byte, isEscaped bool) bool {
	return markInGo(m, first, text, isEscaped)
}

func sift(s *Sieve, places []uint64, text []byte) { siftInGo(s, places, text) }
