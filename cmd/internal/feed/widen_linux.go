package feed

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold all that is read ahead. With the default 64 KiB, a fast
// writer and its reader spend a third of their time waking each other.
func widen(f *os.File) {
	if conn, err := f.SyscallConn(); err == nil {
		// It fails on what is no pipe, and then there is nothing to gain.
		_ = conn.Control(func(fd uintptr) {
			if size, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0); err == nil && size < readAhead*chunkSize {
				_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, readAhead*chunkSize)
			}
		})
	}
}
