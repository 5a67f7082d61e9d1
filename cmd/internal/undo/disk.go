package undo

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/cstream/cstream/internal/filetype"
)

// A disk reads the work tree before anything is written, and caches its folders. Names are paths
// from the top of the work tree, with forward slashes.
type disk struct {
	root     *os.Root
	folders  map[string]entry
	listings map[string][]string // the sorted names in each folder that has been listed
}

// An entry is what is on disk at a name.
type entry struct {
	info fs.FileInfo // nil if nothing is there
	// obstacle, if set, is the path of something that blocks the name. It may be a file or symlink where
	// the name needs a folder. It may also be an entry that this file system treats as the same name,
	// such as A for a.
	obstacle string
	err      error
}

func openDisk(top string) (*disk, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	d := &disk{root: root, folders: map[string]entry{}, listings: map[string][]string{}}
	info, err := root.Lstat(".")
	d.folders["."] = entry{info: info, err: err}
	return d, nil
}

func (e entry) kind() kind {
	switch {
	case e.info == nil:
		return absent
	case e.info.IsDir():
		return folder
	case filetype.IsLink(e.info):
		return link
	case filetype.IsRegular(e.info):
		return regular
	}
	return special
}

func permissionsOf(info fs.FileInfo) fs.FileMode {
	return info.Mode() & (fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky)
}

// find returns the entry at a name. It follows no symlink, not even in the folders above the name.
func (d *disk) find(name string) entry {
	if e, known := d.folders[name]; known {
		return e
	}
	dir, base := path.Dir(name), path.Base(name)
	switch parent := d.find(dir); parent.kind() {
	case absent:
		return parent
	case folder:
	default:
		return entry{obstacle: dir}
	}
	names, err := d.list(dir)
	if err != nil {
		return entry{err: err}
	}
	info, err := d.root.Lstat(name)
	if _, isListed := slices.BinarySearch(names, base); err == nil && !isListed {
		return entry{obstacle: d.listedName(dir, info)}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return entry{}
	}
	e := entry{info: info, err: err}
	if e.kind() == folder {
		d.folders[name] = e
	}
	return e
}

func (d *disk) list(dir string) ([]string, error) {
	if names, known := d.listings[dir]; known {
		return names, nil
	}
	opened, err := d.root.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }() // it was only read
	names, err := opened.Readdirnames(-1)
	if err == nil {
		slices.Sort(names)
		d.listings[dir] = names
	}
	return names, err
}

// listedName returns a file's path as it is spelt in the listing of dir, or dir if the file is not listed.
func (d *disk) listedName(dir string, file fs.FileInfo) string {
	for _, base := range d.listings[dir] {
		if info, err := d.root.Lstat(path.Join(dir, base)); err == nil && os.SameFile(info, file) {
			return path.Join(dir, base)
		}
	}
	return dir
}

// hasContent reports whether the entry at name has the kind and the content of s.
func (d *disk) hasContent(name string, e entry, s state) (bool, error) {
	switch {
	case e.kind() != s.kind, s.kind == regular && e.info.Size() != int64(len(s.content)):
		return false, nil
	case s.kind == link:
		target, err := d.root.Readlink(name)
		return filepath.ToSlash(target) == s.content, err
	case s.kind == regular:
		content, err := d.root.ReadFile(name)
		return string(content) == s.content, err
	}
	return true, nil
}

// nearestFolder returns the closest existing folder above a name.
func (d *disk) nearestFolder(name string) string {
	for name = path.Dir(name); d.find(name).kind() != folder && name != "."; {
		name = path.Dir(name)
	}
	return name
}
