//go:build unix

package outfile

import (
	"io/fs"
	"os"
)

// Open is os.OpenFile.
func Open(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}

// IsBeingDeleted returns false, since on Unix a deleted file loses its name at once.
func IsBeingDeleted(*os.File) bool { return false }
