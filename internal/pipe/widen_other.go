//go:build !linux

package pipe

import "io"

func widen(io.Reader) {}
