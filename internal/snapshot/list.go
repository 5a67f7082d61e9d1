package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"syscall"
)

// A listing is the result of one walk of the tree. Take makes the first listing, and Changes the
// second. The keys are paths from the top of the tree, with forward slashes.
type listing struct {
	files      map[string]*file
	folders    map[string]folder
	ignored    map[string]stamp // ignored files and folders, and the files in the ignored folders that were entered
	entered    map[string]bool  // the ignored folders that Options.EntersIgnored chose
	own        map[string]bool  // the files of Options.Skip
	unreadable map[string]stamp

	order        []*file
	repositories []*repository

	background sync.WaitGroup // stamps are taken, and commits read, while the walk goes on
	slots      chan struct{}  // a semaphore that limits the folders held open for stamping
}

// A folder is a folder that the walk entered.
type folder struct {
	repository  *repository // the repository that contains it, or nil
	permissions uint16
}

// A file is a regular file or a link.
type file struct {
	name string
	stamp
	statErr error

	repository *repository // the repository that contains it, or nil

	origin        // origin and isRecent are set in the first listing only
	isRecent bool // it changed so recently that another write might not change its stamp
}

// A stamp is the metadata that changes when a file changes. No program can set a file's ctime.
type stamp struct {
	mode         Mode
	permissions  uint16 // as chmod takes them; 0 on Windows
	size         int64
	mtime, ctime int64 // in Unix nanoseconds; ctime is 0 where there is none
	inode        uint64
}

// list finds every file outside the ignored folders, and takes its stamp.
func (s *Snapshot) list(ctx context.Context) (*listing, error) {
	l := &listing{folders: map[string]folder{}, ignored: map[string]stamp{}, entered: map[string]bool{}, own: map[string]bool{}, unreadable: map[string]stamp{}}
	defer l.close()
	l.slots = make(chan struct{}, 4*runtime.GOMAXPROCS(0))
	err := s.enter(ctx, l, ".", nil)
	l.background.Wait()
	for _, r := range l.repositories {
		err = cmp.Or(err, r.indexErr)
	}
	if err != nil {
		return nil, err
	}
	l.order = slices.DeleteFunc(l.order, func(f *file) bool {
		if f.statErr != nil && !isGone(f.statErr) {
			l.unreadable[f.name] = stamp{}
		}
		return f.statErr != nil || f.mode == ""
	})
	l.files = make(map[string]*file, len(l.order))
	for _, f := range l.order {
		l.files[f.name] = f
	}
	return l, context.Cause(ctx)
}

// enter lists a folder and its subfolders. The folder belongs to r, unless it is a repository
// itself.
func (s *Snapshot) enter(ctx context.Context, l *listing, dir string, r *repository) error {
	opened, entries, err := readDir(s.pathOf(dir))
	switch {
	case err != nil && dir == ".":
		return err
	case isGone(err):
		return nil
	case err != nil:
		l.unreadable[dir], _ = stampOf(s.pathOf(dir)) // after an error it is zero
		return nil
	}
	if slices.ContainsFunc(entries, isGit) && hasGit(s.pathOf(dir)) {
		switch own, err := s.git.open(ctx, s.pathOf(dir)); {
		case err == nil:
			defer own.close()
			r = own
			s.addRepository(ctx, l, dir, r)
		case dir == "." || !isNoRepository(err): // below the top, git treats a folder with a bad .git as ordinary
			return errors.Join(err, opened.Close())
		}
	}
	itself, _ := stampIn(opened, ".") // the folder is open, so it exists
	l.folders[dir] = folder{r, itself.permissions}
	first := len(l.order)
	subfolders, err := s.addEntries(ctx, l, dir, slices.DeleteFunc(entries, isGit))
	l.stampAll(opened, l.order[first:])
	for _, name := range subfolders {
		if err = cmp.Or(err, context.Cause(ctx)); err == nil {
			err = s.enter(ctx, l, name, r)
		}
	}
	return err
}

// addRepository adds a repository to the listing. For the first listing, it reads git's index in
// the background while the walk goes on.
func (s *Snapshot) addRepository(ctx context.Context, l *listing, dir string, r *repository) {
	r.top, l.repositories = dir, append(l.repositories, r)
	if s.first == nil {
		l.background.Go(func() { r.commit = r.readCommit(ctx) })
	}
}

// addEntries adds a folder's files to the listing, and returns the subfolders to enter.
func (s *Snapshot) addEntries(ctx context.Context, l *listing, dir string, entries []fs.DirEntry) (subfolders []string, err error) {
	r, files := l.folders[dir].repository, make([]file, len(entries))
	for i, entry := range entries {
		name := join(dir, entry.Name())
		switch ignored, err := s.isIgnoredFolder(ctx, r, name, entry); {
		case err != nil:
			return nil, err
		case ignored:
			if err := s.addIgnoredFolder(ctx, l, name); err != nil {
				return nil, err
			}
		case entry.IsDir():
			subfolders = append(subfolders, name)
		case len(l.order) == s.options.Limits.Files:
			return nil, s.errTooManyFiles()
		default:
			files[i].name, files[i].repository = name, r
			l.order = append(l.order, &files[i])
		}
	}
	return subfolders, nil
}

func (s *Snapshot) errTooManyFiles() error {
	return fmt.Errorf("the tree has more than %d files", s.options.Limits.Files)
}

// stampAll stamps the files of an open folder in the background, and then closes the folder.
func (l *listing) stampAll(folder *os.File, files []*file) {
	l.slots <- struct{}{}
	l.background.Go(func() {
		for _, f := range files {
			f.stamp, f.statErr = stampIn(folder, path.Base(f.name))
		}
		_ = folder.Close() // it was only read
		<-l.slots
	})
}

// readDir returns a folder's entries and the open folder, which the caller must close.
func readDir(dir string) (*os.File, []fs.DirEntry, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, nil, err
	}
	entries, err := folder.ReadDir(-1)
	if err != nil {
		return nil, nil, errors.Join(err, folder.Close())
	}
	return folder, entries, nil
}

// isIgnoredFolder reports whether the walk skips an entry as an ignored folder. The second listing
// reuses the first listing's decisions, so that a folder which is no longer ignored does not seem
// new.
func (s *Snapshot) isIgnoredFolder(ctx context.Context, r *repository, name string, entry fs.DirEntry) (bool, error) {
	if !entry.IsDir() {
		return false, nil
	}
	if first := s.first; first != nil {
		_, wasIgnored := first.ignored[name]
		if _, wasFolder := first.folders[name]; wasIgnored || wasFolder {
			return wasIgnored, nil
		}
	}
	return r.isIgnored(ctx, name)
}

// repositoryOf returns the repository that a file is in or would be in, or nil.
func (l *listing) repositoryOf(name string) *repository {
	for {
		name = path.Dir(name)
		if f, found := l.folders[name]; found || name == "." {
			return f.repository
		}
	}
}

// close ends the git processes. They start again if they are needed.
func (l *listing) close() {
	for _, r := range l.repositories {
		r.close()
	}
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

func isGit(entry fs.DirEntry) bool { return entry.Name() == ".git" }

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
