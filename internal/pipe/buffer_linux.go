package pipe

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// enlargeBuffer makes a pipe's kernel buffer as large as the read-ahead. With the default 64
// KiB, a fast writer and its reader spend a third of their time waking each other. Errors are
// ignored: the call fails if r is not a pipe, and then there is nothing to gain.
func enlargeBuffer(r io.Reader) {
	file, ok := r.(syscall.Conn)
	if !ok {
		return
	}
	conn, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) {
		if size, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0); err == nil && size < readAhead*chunkSize {
			_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, readAhead*chunkSize)
		}
	})
}
