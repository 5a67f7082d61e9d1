package snapshot

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A repository is a git work tree that contains the watched tree, or is nested inside it.
type repository struct {
	git     *git
	dir     string
	top     string // dir, as a path from the top of the tree
	gitDir  string
	gitInfo fs.FileInfo // of gitDir

	reading  sync.Once
	isRead   atomic.Bool
	index    map[string]indexEntry // the tracked files, and the folders above them
	names    []string              // the tracked files, sorted
	indexErr error

	commit         *commit // set in the first listing only
	ignores, blobs batchCommand
}

// An indexEntry is a file as git last saw it. The entry of a folder is zero.
type indexEntry struct {
	blob  string
	stamp stamp // its numbers are truncated to 32 bits, and it has no mode
}

// open returns the repository at dir. It fails unless git accepts dir as the top of a work tree.
func (g *git) open(ctx context.Context, dir string) (*repository, error) {
	r := &repository{git: g, dir: filepath.Clean(dir), top: ".", gitDir: ".git"}
	gitDir, err := r.output(ctx, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	r.gitDir = filepath.FromSlash(strings.TrimSuffix(gitDir, "\n"))
	if r.gitInfo, err = os.Stat(r.gitDir); err != nil {
		return nil, err
	}
	return r, nil
}

// isNoRepository reports whether open failed because .git is not a valid repository or link to one.
func isNoRepository(err error) bool {
	return strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "gitfile")
}

func (r *repository) close() {
	r.ignores.close()
	r.blobs.close()
}

func (r *repository) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.dir, name)
}

// nameOf turns a path from the top of the tree into a path from the top of r.
func (r *repository) nameOf(name string) string {
	if r.top == "." {
		return name
	}
	return name[len(r.top)+1:]
}

// isIgnored reports whether a path matches one of git's ignore rules, and neither is nor contains a
// tracked file. A nil repository ignores nothing.
func (r *repository) isIgnored(ctx context.Context, name string) (ignored bool, err error) {
	if r == nil {
		return false, nil
	}
	name = r.nameOf(name)
	if r.isRead.Load() && r.tracks(name) { // a shortcut that saves asking git
		return false, nil
	}
	// Without --no-index, git would scan the whole index for each path.
	args := []string{"check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"}
	err = r.ignores.ask(ctx, r, args, "./"+name+"\x00", func(answers *bufio.Reader) error {
		for _, field := range []string{"source", "line", "pattern", "path"} {
			text, err := answers.ReadString(0)
			if err != nil {
				return err
			}
			ignored = ignored || field == "pattern" && text != "\x00" && text[0] != '!'
		}
		return nil
	})
	if err != nil || !ignored {
		return false, err
	}
	err = r.loadIndex(ctx)
	return !r.tracks(name), err
}

func (r *repository) tracks(name string) bool {
	_, tracked := r.index[name]
	return tracked
}

// loadIndex returns once the index has been read, here or on another goroutine.
func (r *repository) loadIndex(ctx context.Context) error {
	r.reading.Do(func() {
		r.indexErr = r.readIndex(ctx)
		r.isRead.Store(true)
	})
	return r.indexErr
}

func (r *repository) readIndex(ctx context.Context) error {
	rest, err := r.output(ctx, nil, "ls-files", "--stage", "--debug", "-z")
	r.index = make(map[string]indexEntry, strings.Count(rest, "\x00"))
	for last := ""; rest != ""; {
		// An entry is "MODE BLOB STAGE\tPATH\0", and then five lines of numbers.
		var head, name string
		head, rest, _ = strings.Cut(rest, "\t")
		name, rest, _ = strings.Cut(rest, "\x00")
		var entry indexEntry
		entry.stamp, rest = cutStamp(rest)
		if _, blob, _ := strings.Cut(head, " "); strings.HasSuffix(blob, " 0") { // otherwise it is in conflict
			entry.blob = blob[:len(blob)-len(" 0")]
		}
		r.index[name], r.names = entry, append(r.names, name)
		// The entries are sorted, so a folder is new only if the previous entry was not inside it.
		for end := strings.LastIndexByte(name, '/'); end > 0 && !strings.HasPrefix(last, name[:end+1]); end = strings.LastIndexByte(name[:end], '/') {
			r.index[name[:end]] = indexEntry{}
		}
		last = name
	}
	return err
}

// cutStamp parses the indented lines that text starts with. If a later git changes their format,
// the stamp matches no file, and each file is then read instead.
func cutStamp(text string) (s stamp, rest string) {
	for strings.HasPrefix(text, "  ") {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		for field := range strings.SplitSeq(line[len("  "):], "\t") {
			name, value, _ := strings.Cut(field, ": ")
			switch name {
			case "ctime":
				s.ctime = nanoseconds(value)
			case "mtime":
				s.mtime = nanoseconds(value)
			case "ino":
				s.inode = uint64(number(value))
			case "size":
				s.size = number(value)
			}
		}
	}
	return s, text
}

func nanoseconds(text string) int64 {
	seconds, fraction, _ := strings.Cut(text, ":")
	return number(seconds)*1e9 + number(fraction)
}

// number parses a decimal number, and returns 0 if text is not one.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// blob returns the content that git holds under an id. It fails if git lacks the blob, or if the
// blob is larger than limit.
func (r *repository) blob(ctx context.Context, id string, limit int64) (content []byte, err error) {
	err = r.blobs.ask(ctx, r, []string{"cat-file", "--batch"}, id+"\n", func(answers *bufio.Reader) error {
		var size int64
		header, _ := answers.ReadString('\n') // after a read error, Sscanf fails
		if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil || size > limit {
			return fmt.Errorf("it has no usable object %s", id)
		}
		content = make([]byte, size+1)
		_, err := io.ReadFull(answers, content)
		content = content[:size]
		return err
	})
	return content, err
}
