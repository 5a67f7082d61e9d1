package snapshot

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
)

// This file reports changes to the files that git ignores. Their content is never read.

// An IgnoredChange is an ignored file or folder whose stamp has changed since the snapshot. The
// .git of a repository that was created or removed is also reported as an IgnoredChange.
type IgnoredChange struct {
	Name            string // from the top of the tree, with forward slashes
	Existed, Exists bool
	IsFolder        bool
}

// An identity is what a file or folder keeps when it is renamed.
type identity struct {
	inode uint64
	mtime int64
}

// addIgnoredFolder records the stamp of an ignored folder. If Options.EntersIgnored selects the
// folder, it records the stamps of the folder's files too.
func (s *Snapshot) addIgnoredFolder(ctx context.Context, l *listing, folder string) error {
	l.ignored[folder], _ = stampOf(s.pathOf(folder)) // after an error it is zero
	if s.options.EntersIgnored == nil || !s.options.EntersIgnored(s.pathOf(folder)) {
		return nil
	}
	l.entered[folder] = true
	return filepath.WalkDir(s.pathOf(folder), func(file string, entry fs.DirEntry, err error) error {
		name := filepath.ToSlash(file[len(s.pathOf("")):])
		switch {
		case len(l.ignored) > s.options.Limits.Files:
			return s.errTooManyFiles()
		case err != nil && !isGone(err):
			l.unreadable[name], _ = stampOf(file)
		case err == nil && !entry.IsDir() && !s.isSkipped(name):
			l.ignored[name], _ = stampOf(file)
		}
		return context.Cause(ctx)
	})
}

// ignoredChanges returns the changes to ignored files and folders, and fills in s.gone. It leaves
// out new files, which Changes has yet to ask git about.
func (s *Snapshot) ignoredChanges() (changes []IgnoredChange) {
	s.gone = map[identity]string{}
	for name, before := range s.first.ignored {
		after, err := stampOf(s.pathOf(name))
		if after != before && !s.first.entered[name] {
			changes = append(changes, IgnoredChange{name, true, !isGone(err), before.mode == "" && after.mode == ""})
		}
		if isGone(err) && before.inode != 0 {
			s.gone[identity{before.inode, before.mtime}] = name
		}
	}
	for name, after := range s.second.ignored {
		if _, existed := s.first.ignored[name]; !existed && !s.second.entered[name] {
			changes = append(changes, IgnoredChange{name, false, true, after.mode == ""})
		}
	}
	for _, l := range []*listing{s.first, s.second} {
		for _, r := range l.repositories {
			if existed, exists := s.first.hasRepository(r.top), s.second.hasRepository(r.top); existed != exists {
				changes = append(changes, IgnoredChange{join(r.top, ".git"), existed, exists, true})
			}
		}
	}
	return changes
}

func (l *listing) hasRepository(dir string) bool {
	r := l.folders[dir].repository
	return r != nil && r.top == dir
}

// movedFrom returns the ignored name from which a new file, or a folder above it, was moved. It
// returns "" if there is none. A moved file only seems new, and its content must stay out of the
// log and the patch like the content of any ignored file.
func (s *Snapshot) movedFrom(f *file) string {
	for name := f.name; name != "." && len(s.gone) > 0; name = path.Dir(name) {
		now, _ := stampOf(s.pathOf(name)) // after an error it is zero
		if old, found := s.gone[identity{now.inode, now.mtime}]; found {
			return old
		}
	}
	return ""
}

// MayIgnore reports which files git ignores, without needing a Snapshot. The files map names of the
// caller's choice to absolute paths. The result is the sorted names of the files that git ignores,
// or that git could not be asked about. Env is as in Options.
func MayIgnore(ctx context.Context, files map[string]string, env []string) (names []string) {
	git, byTop := findGit(env), map[string]*repository{}
	for name, file := range files {
		at, err := Locate(filepath.Dir(file))
		if at.Top != "" && byTop[at.Top] == nil {
			if byTop[at.Top], err = git.open(ctx, at.Top); err == nil {
				defer byTop[at.Top].close()
			}
		}
		ignored := false
		if err == nil {
			ignored, err = byTop[at.Top].isIgnored(ctx, path.Join(at.Subfolder, filepath.Base(file)))
		}
		if ignored || err != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
