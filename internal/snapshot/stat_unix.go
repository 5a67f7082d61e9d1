//go:build unix

package snapshot

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// openFlags keep a file that has just become a link or a FIFO from being followed or
// waited for.
const openFlags = unix.O_NOFOLLOW | unix.O_NONBLOCK

const hasPermissions = true

// stampOf returns a file's stamp. The mode is empty unless it is a regular file or a link.
func stampOf(name string) (stamp, error) { return stampAt(unix.AT_FDCWD, name) }

// stampIn is a faster stampOf, for a name in an open folder.
func stampIn(folder *os.File, name string) (stamp, error) { return stampAt(int(folder.Fd()), name) }

func stampAt(folder int, name string) (stamp, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return stamp{}, &fs.PathError{Op: "lstat", Path: name, Err: err}
	}
	s := stamp{permissions: uint16(uint64(stat.Mode) & 0o7777), size: stat.Size, mtime: stat.Mtim.Nano(), ctime: stat.Ctim.Nano(), inode: stat.Ino}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFLNK:
		s.mode, s.permissions = Link, 0 // a link's permissions mean nothing
	case kind == unix.S_IFREG && stat.Mode&unix.S_IXUSR != 0:
		s.mode = Executable
	case kind == unix.S_IFREG:
		s.mode = Regular
	}
	return s, nil
}

// shieldFromCtrlC keeps the terminal's Ctrl-C from reaching a git process, since changes are still
// recorded after a Ctrl-C.
func shieldFromCtrlC(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
