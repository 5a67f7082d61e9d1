//go:build !linux

package feed

import "os"

func widen(*os.File) {}
