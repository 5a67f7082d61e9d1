//go:build (amd64 || arm64) && !purego

package vector

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 has NEON.
var hasKernels = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func mark(m *Marks, first int, text []byte, isEscaped bool) bool {
	if !hasKernels {
		return markInGo(m, first, text, isEscaped)
	}
	return markKernel(m, first, text, isEscaped)
}

//go:noescape
func markKernel(m *Marks, first int, text []byte, isEscaped bool) bool

func sift(s *Sieve, places []uint64, text []byte) {
	if !hasKernels {
		siftInGo(s, places, text)
		return
	}
	siftKernel(s, places, text)
}

//go:noescape
func siftKernel(s *Sieve, places []uint64, text []byte)
