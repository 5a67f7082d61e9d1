//go:build (amd64 || arm64) && !purego

package rawjson

const vectorSize = 64

// passVector returns how many bytes at the start of b, which lies inside a
// string and outside an escape, are plain text or two-byte escapes. It may
// stop early, but never inside an escape. It must agree with the portable loop
// in stringEndAfter, which deals with whatever it stops at.
//
//go:noescape
func passVector(b []byte) int
