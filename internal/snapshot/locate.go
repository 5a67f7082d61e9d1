package snapshot

import (
	"os"
	"path/filepath"
	"strings"
)

// A Location says where a folder is in its git work tree.
type Location struct {
	Dir       string // the folder: absolute, with no links in it
	Top       string // the top of the work tree, in the same form; empty outside git
	Subfolder string // the path from Top to Dir, with forward slashes; empty at the top
}

// Locate finds the work tree around a folder, which need not exist. It does not run git.
func Locate(dir string) (Location, error) {
	dir, err := resolve(dir)
	if err != nil {
		return Location{}, err
	}
	top := dir
	for !hasGit(top) {
		if top == filepath.Dir(top) {
			return Location{Dir: dir}, nil
		}
		top = filepath.Dir(top)
	}
	if top == dir {
		return Location{Dir: dir, Top: top}, nil
	}
	subfolder, err := filepath.Rel(top, dir)
	return Location{dir, top, filepath.ToSlash(subfolder)}, err
}

// IsNearby reports whether a path from a log is absolute, and on the same volume as the local
// folder dir. Accessing any other path could make Windows contact a host that the log names.
func IsNearby(path, dir string) bool {
	return filepath.IsAbs(path) && strings.EqualFold(filepath.VolumeName(filepath.Clean(path)), filepath.VolumeName(dir))
}

// hasGit reports whether a folder has a .git, other than the empty folder that some sandboxes
// leave behind.
func hasGit(dir string) bool {
	name := filepath.Join(dir, ".git")
	if _, err := os.Lstat(name); err != nil {
		return false
	}
	entries, err := os.ReadDir(name)
	return err != nil || len(entries) > 0
}

// resolve follows the links in as much of a path as exists.
func resolve(file string) (string, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(file)
	if !isGone(err) || file == filepath.Dir(file) {
		return resolved, err
	}
	dir, err := resolve(filepath.Dir(file))
	return filepath.Join(dir, filepath.Base(file)), err
}
