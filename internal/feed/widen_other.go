//go:build !linux

package feed

import "io"

func widen(io.Reader) {}
