//go:build !linux

package pipe

import "io"

func enlargeBuffer(io.Reader) {}
