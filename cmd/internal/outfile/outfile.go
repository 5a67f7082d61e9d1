// Package outfile helps to put one of cstream's output files back after the agent has removed or
// replaced it, as git clean and git stash do.
package outfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cstream/cstream/internal/filetype"
)

// A Place remembers where a file was opened.
type Place struct {
	name     string // absolute, with the symlinks in its folders resolved
	target   string // the text of the symlink, if name is one
	resolved string // name with every symlink resolved
	folders  map[string]fs.FileMode
}

// PlaceOf returns the place of a file that has just been opened. For a pipe, a device or a name
// such as /dev/fd/3, it returns the zero Place, for which Reclaim does nothing.
func PlaceOf(file *os.File) Place {
	info, statErr := file.Stat()
	name, absErr := filepath.Abs(file.Name())
	dir, err := filepath.EvalSymlinks(filepath.Dir(name))
	if cmp.Or(statErr, absErr, err) != nil || !filetype.IsRegular(info) || isDescriptor(dir) {
		return Place{}
	}
	p := Place{name: filepath.Join(dir, filepath.Base(name)), folders: map[string]fs.FileMode{}}
	p.target, _ = os.Readlink(p.name) // it fails if name is not a symlink
	if p.resolved, err = filepath.EvalSymlinks(p.name); err != nil {
		return Place{}
	}
	for _, dir := range []string{dir, filepath.Dir(p.resolved)} {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil {
				p.folders[dir] = info.Mode()
			}
		}
	}
	return p
}

func isDescriptor(dir string) bool {
	return dir == "/dev" || dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/")
}

// Reclaim returns the path at which to write the file again, or "" if the file is still in its place. It
// recreates the path's folders. It also removes any new symlink along the path, since the agent could
// have pointed the symlink anywhere.
func (p Place) Reclaim(file fs.FileInfo) (string, error) {
	if now, err := os.Stat(p.name); p.name == "" || err == nil && os.SameFile(now, file) {
		return "", nil
	}
	path := p.name
	if target, err := os.Readlink(p.name); err == nil && target == p.target {
		path = p.resolved // the user's own link is still there
	}
	if err := p.makeFolder(filepath.Dir(path)); err != nil {
		return "", err
	}
	return path, removeLink(path)
}

// Confirm returns an error if the file no longer exists. Call it after closing the file. On some systems
// a deleted file keeps its name until it is closed, and IsBeingDeleted cannot detect the deletion.
func (p Place) Confirm() error {
	if _, err := os.Lstat(p.name); p.name != "" && errors.Is(err, fs.ErrNotExist) {
		return errors.New("the run deleted it")
	}
	return nil
}

func (p Place) makeFolder(dir string) error {
	mode, known := p.folders[dir]
	if !known {
		return nil
	}
	if err := p.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := removeLink(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, mode.Perm())
}

func removeLink(name string) error {
	if _, err := os.Readlink(name); err == nil {
		return os.Remove(name)
	}
	return nil
}
