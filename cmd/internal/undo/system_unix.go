//go:build unix

package undo

import (
	"io/fs"
	"os"
	"syscall"
)

const hasPermissions = true

// giveAway gives a new file the owner of another, so that an undo by root leaves nothing of root's in
// the checkout of another user. Other users cannot do that.
func giveAway(root *os.Root, name string, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		_ = root.Lchown(name, int(stat.Uid), int(stat.Gid)) // not every file system has owners
	}
}
