//go:build unix

package undo

import (
	"io/fs"
	"os"
	"syscall"
)

const hasPermissions = true

// copyOwner gives a new file the same owner as like, so that an undo by root leaves no file owned
// by root in another user's checkout. It does nothing for other users, who cannot change an owner.
func copyOwner(root *os.Root, name string, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		_ = root.Lchown(name, int(stat.Uid), int(stat.Gid)) // not every file system has owners
	}
}

func remove(root *os.Root, name string) error { return root.Remove(name) }

func rename(root *os.Root, from, to string) error { return root.Rename(from, to) }
