package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const hasPermissions = false

func copyOwner(*os.Root, string, fs.FileInfo) {}

// remove is like root.Remove, which needs a system call that not every Windows has. The root itself
// is still asked whether the name stays inside it.
func remove(root *os.Root, name string) error {
	if _, err := root.Lstat(name); err != nil {
		return err
	}
	return os.Remove(filepath.Join(root.Name(), name))
}

// rename stands in for root.Rename in the same way.
func rename(root *os.Root, from, to string) error {
	if _, err := root.Lstat(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(filepath.Join(root.Name(), from), filepath.Join(root.Name(), to))
}
