package tree

import (
	"maps"
	"path"
	"slices"
)

// A file that was ignored has no copy. If it is renamed it seems new, and to undo that
// would delete the only one there is. This file finds those that may have been.

// goneFromHiding returns the files and folders that were ignored, and have gone.
func (s *Snapshot) goneFromHiding() (gone []*file) {
	for _, name := range slices.Sorted(maps.Keys(s.first.ignored)) {
		if _, err := stampOf(s.pathOf(name)); isGone(err) {
			gone = append(gone, &file{name: name, stamp: s.first.ignored[name]})
		}
	}
	return gone
}

// maxRenamed tells a few renames from a clean-up.
const maxRenamed = 5

// movedFrom returns what a new file, or a folder above it, may have been called, or "".
// A rename keeps the inode and the mtime. An edit after it keeps neither, so then a like
// size has to do.
func (s *Snapshot) movedFrom(f *file) string {
	for name := f.name; name != "." && len(s.gone) > 0; name = path.Dir(name) {
		now, _ := stampOf(s.pathOf(name)) // after an error it is zero
		for _, old := range s.gone {
			renamed := old.inode != 0 && old.inode == now.inode && old.mtime == now.mtime
			alike := len(s.gone) <= maxRenamed && name == f.name && old.mode != "" && old.size > 0 && f.size <= 2*old.size && old.size <= 2*f.size
			if renamed || alike {
				return old.name
			}
		}
	}
	return ""
}
