//go:build unix

package console

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

func enableEscapeCodes(*os.File) bool { return true }

func isClosedPipe(error) bool { return false }

// HasData reports whether a pipe or file has bytes to read, without reading.
func HasData(f *os.File) bool {
	fionread := uint(0x4004667f) // of macOS and the BSDs; package unix lacks it
	if runtime.GOOS == "linux" {
		fionread = 0x541b
	}
	n, err := unix.IoctlGetInt(int(f.Fd()), fionread)
	return err == nil && n > 0
}
