// Package snapshot takes a snapshot of a folder, and later reports which files have changed, with
// their content before and after.
//
// The package never writes to the folder. It compares the files themselves. It asks git only which
// files are ignored, and which need no copy because a commit holds them. It never runs a program
// that a repository's configuration names.
package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Limits bound the work of a snapshot, and the size of its result.
type Limits struct {
	Files   int   // files in the tree
	File    int64 // bytes of one file's content
	Changes int64 // bytes of the content of all changes, before and after
	Copies  int64 // bytes of the copies that are made beforehand
}

// defaultLimits are used if Options.Limits is zero.
var defaultLimits = Limits{Files: 500_000, File: 8 << 20, Changes: 64 << 20, Copies: 256 << 20}

// Options configure Take. The zero value is ready to use.
type Options struct {
	Skip    []fs.FileInfo // files whose changes are left out
	Env     []string      // for git; nil means this process's environment
	TempDir string        // for the copies; the default is the system's
	Limits  Limits
	// EntersIgnored, if set, is called with the absolute path of each ignored folder. If it returns
	// true, Changes reports which files inside that folder have changed.
	EntersIgnored func(folder string) bool
}

// A Snapshot is the state of a tree at the time of Take. It must be closed.
type Snapshot struct {
	options Options
	root    string // absolute, with no links in it
	git     *git

	first  *listing
	second *listing // nil until Changes is called
	copies copies
	gone   map[identity]string // the names of ignored files and folders that have since disappeared
}

// Take takes a Snapshot of the git work tree around dir. Outside git, the snapshot is of dir
// itself.
func Take(ctx context.Context, dir string, o Options) (*Snapshot, error) {
	if o.Limits == (Limits{}) {
		o.Limits = defaultLimits
	}
	s := &Snapshot{options: o, git: findGit(o.Env), copies: copies{dir: o.TempDir}}
	var err error
	if s.root, err = s.rootAround(ctx, dir); err != nil {
		return nil, err
	}
	if s.root == filepath.Dir(s.root) {
		return nil, errors.New("the root of the file system is not watched")
	}
	began := time.Now()
	s.first, err = s.list(ctx)
	if err == nil {
		err = s.saveContents(ctx, began)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// rootAround returns the root of the tree to watch for dir. A folder that git ignores is its own
// root, since a snapshot of the work tree would cover nothing in it.
func (s *Snapshot) rootAround(ctx context.Context, dir string) (string, error) {
	at, err := Locate(dir)
	if err != nil || at.Subfolder == "" {
		return at.Dir, err
	}
	r, err := s.git.open(ctx, at.Top)
	if err != nil {
		return "", err
	}
	defer r.close()
	if ignored, err := r.isIgnored(ctx, at.Subfolder); ignored || err != nil {
		return at.Dir, err
	}
	return at.Top, nil
}

// Close frees the copies.
func (s *Snapshot) Close() { s.copies.close() }

// Folder returns a folder's path from the top of the tree, and whether Take covered the folder.
func (s *Snapshot) Folder(dir string) (name string, watched bool) {
	name, inside := s.nameOf(dir)
	_, watched = s.first.folders[name]
	return name, inside && watched
}

// Watches reports whether Changes would have reported a change to the file at an absolute path.
// Changes must have been called first.
func (s *Snapshot) Watches(ctx context.Context, file string) bool {
	name, inside := s.nameOf(file)
	if !inside || slices.Contains(strings.Split(name, "/"), ".git") || s.isExcluded(name) {
		return false
	}
	defer s.second.close()
	ignored, err := s.isIgnoredNow(ctx, name)
	return err == nil && !ignored
}

// isExcluded reports whether a file, or a folder above it, was ignored at the time of Take, is in
// Options.Skip, or could not be read.
func (s *Snapshot) isExcluded(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		_, ignored := s.first.ignored[name]
		_, unreadBefore := s.first.unreadable[name]
		_, unreadAfter := s.second.unreadable[name]
		if ignored || s.first.own[name] || unreadBefore || unreadAfter {
			return true
		}
	}
	return false
}

// isIgnoredNow reports whether git ignores a file that is new since Take. A file that Take covered
// stays covered, even if an ignore rule for it has been added since.
func (s *Snapshot) isIgnoredNow(ctx context.Context, name string) (bool, error) {
	if s.first.files[name] != nil {
		return false, nil
	}
	return s.second.repositoryOf(name).isIgnored(ctx, name)
}

// nameOf returns a file's path from the top of the tree, with forward slashes.
func (s *Snapshot) nameOf(file string) (name string, inside bool) {
	file, err := resolve(file)
	if err == nil {
		name, err = filepath.Rel(s.root, file)
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

func (s *Snapshot) pathOf(name string) string {
	return s.root + string(filepath.Separator) + filepath.FromSlash(name)
}

func (s *Snapshot) isSkipped(name string) bool {
	if len(s.options.Skip) == 0 {
		return false
	}
	info, err := os.Lstat(s.pathOf(name))
	return err == nil && slices.ContainsFunc(s.options.Skip, func(own fs.FileInfo) bool { return os.SameFile(own, info) })
}
