package logfile

import (
	"io/fs"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lock waits for the file's other writers, and returns what lets them go on. It locks a
// byte far past the end, since Windows would keep readers from any other.
func lock(f *os.File) (unlock func()) {
	far := &windows.Overlapped{OffsetHigh: math.MaxInt32}
	_ = windows.LockFileEx(windows.Handle(f.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, far) // without it, the write goes ahead
	return func() { _ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, far) }
}

const noFollow = 0

// hasOtherNames is false, since a FileInfo does not show a hard link here.
func hasOtherNames(fs.FileInfo) bool { return false }
