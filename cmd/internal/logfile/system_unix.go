//go:build unix

package logfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// lock waits for the file's other writers, and returns what lets them go on. Where the
// file system has no locks, it does nothing.
func lock(f *os.File) (unlock func()) {
	for errors.Is(unix.Flock(int(f.Fd()), unix.LOCK_EX), unix.EINTR) {
		continue
	}
	return func() { _ = unix.Flock(int(f.Fd()), unix.LOCK_UN) }
}

const noFollow = unix.O_NOFOLLOW

// hasOtherNames reports whether a file is a hard link.
func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
