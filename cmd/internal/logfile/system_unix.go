//go:build unix

package logfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// lock takes an exclusive lock on the file, waiting for other writers if necessary. It does nothing
// if the file system has no locks.
func lock(f *os.File) (unlock func()) {
	for errors.Is(unix.Flock(int(f.Fd()), unix.LOCK_EX), unix.EINTR) {
		continue
	}
	return func() { _ = unix.Flock(int(f.Fd()), unix.LOCK_UN) }
}

const noFollow = unix.O_NOFOLLOW

// hasHardLinks reports whether a file has more than one name.
func hasHardLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
