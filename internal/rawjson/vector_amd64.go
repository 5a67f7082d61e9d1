//go:build !purego

package rawjson

import "golang.org/x/sys/cpu"

const vectorSize = 64

// useVector is a variable so that tests can compare the two paths.
var useVector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// passVector returns how many bytes at the start of b, which lies inside a
// string and outside an escape, are plain text or two-byte escapes. It may
// stop early, but never inside an escape. It must agree with the portable loop
// in stringEndAfter, which deals with whatever it stops at.
//
//go:noescape
func passVector(b []byte) int
