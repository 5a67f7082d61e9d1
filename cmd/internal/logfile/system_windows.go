package logfile

import (
	"io/fs"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lock takes an exclusive lock on the file, waiting for other writers if necessary. It locks one
// byte far past the end, since Windows also keeps readers out of a locked range.
func lock(f *os.File) (unlock func()) {
	far := &windows.Overlapped{OffsetHigh: math.MaxInt32}
	// If the file cannot be locked, the write goes ahead anyway.
	_ = windows.LockFileEx(windows.Handle(f.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, far)
	return func() { _ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, far) }
}

const noFollow = 0

// hasHardLinks returns false, since a FileInfo does not show hard links on Windows.
func hasHardLinks(fs.FileInfo) bool { return false }
