package tree

import (
	"maps"
	"path"
	"slices"
)

// An ignored file that the run renames seems new. Its content must stay out of the log and
// the patch like that of any ignored file, so this file finds such renames.

// goneFromHiding returns the files and folders that were ignored, and have gone.
func (s *Snapshot) goneFromHiding() (gone []*file) {
	for _, name := range slices.Sorted(maps.Keys(s.first.ignored)) {
		if _, err := stampOf(s.pathOf(name)); isGone(err) {
			gone = append(gone, &file{name: name, stamp: s.first.ignored[name]})
		}
	}
	return gone
}

// movedFrom returns the earlier name of a new file, or of a folder above it, if git ignored
// that name. Otherwise it returns "". A rename keeps the inode and the mtime.
func (s *Snapshot) movedFrom(f *file) string {
	for name := f.name; name != "." && len(s.gone) > 0; name = path.Dir(name) {
		now, _ := stampOf(s.pathOf(name)) // after an error it is zero
		for _, old := range s.gone {
			if old.inode != 0 && old.inode == now.inode && old.mtime == now.mtime {
				return old.name
			}
		}
	}
	return ""
}
