package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const hasPermissions = false

func copyOwner(*os.Root, string, fs.FileInfo) {}

// remove replaces root.Remove, which needs a system call that some versions of Windows lack. The call to
// root.Lstat still checks that the name stays inside the root.
func remove(root *os.Root, name string) error {
	if _, err := root.Lstat(name); err != nil {
		return err
	}
	return os.Remove(filepath.Join(root.Name(), name))
}

// rename replaces root.Rename, for the same reason as remove.
func rename(root *os.Root, from, to string) error {
	if _, err := root.Lstat(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(filepath.Join(root.Name(), from), filepath.Join(root.Name(), to))
}
