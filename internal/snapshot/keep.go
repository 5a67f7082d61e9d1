package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
)

// An origin says where a file's first content can be had again.
type origin struct {
	id string // of the content, as git names blobs; empty if it was not worked out

	// If neither of these is set, the file's repository holds it under that id.
	copied *place
	lost   error // why it cannot be had
}

// keepContents gives each file an origin. It copies those that no commit holds, and sets
// aside those that are ignored.
func (s *Snapshot) keepContents(ctx context.Context, began time.Time) error {
	defer s.first.close()
	var unsure []*file
	for _, f := range s.first.order {
		f.isRecent = f.changedAt() >= began.Add(-f.tick()).UnixNano()
		if r := f.repository; r != nil {
			var sure bool
			f.id, sure = r.commit.find(r.nameOf(f.name), f.stamp)
			mayBeOwn := slices.ContainsFunc(s.options.Skip, func(own fs.FileInfo) bool { return own != nil && own.Size() == f.size })
			if sure && !mayBeOwn {
				continue
			}
		}
		unsure = append(unsure, f)
	}
	// If there is no room for all, most is saved by taking the small ones first.
	slices.SortFunc(unsure, func(a, b *file) int { return cmp.Compare(a.size, b.size) })
	for _, f := range unsure {
		switch ignored, err := f.repository.isIgnored(ctx, f.name); {
		case err != nil || ctx.Err() != nil:
			return cmp.Or(context.Cause(ctx), err)
		case s.isSkipped(f.name):
			s.first.own[f.name] = true
			delete(s.first.files, f.name)
		case ignored:
			s.first.ignored[f.name] = f.stamp
			delete(s.first.files, f.name)
		default:
			f.origin = s.keep(f)
		}
	}
	for _, r := range s.first.repositories {
		r.index, r.names, r.commit = nil, nil, nil
	}
	return context.Cause(ctx)
}

// keep reads a file, and copies it unless it proves to be the blob that it may be.
func (s *Snapshot) keep(f *file) origin {
	limits := s.options.Limits
	noRoom := fmt.Errorf("the files that no commit holds come to over %s", mebibytes(limits.Copies))
	switch {
	case f.size > limits.File:
		return s.lose(f, errTooLarge(limits.File))
	case f.id == "" && s.copies.size+f.size > limits.Copies:
		return s.lose(f, noRoom)
	}
	content, err := s.read(f)
	switch {
	case err != nil:
		return origin{lost: fmt.Errorf("it could not be read beforehand: %w", err)}
	case f.id != "" && idOf(content, f.id) == f.id:
		return f.origin
	case s.copies.size+f.size > limits.Copies:
		return origin{id: idOf(content, ""), lost: noRoom}
	}
	copied, err := s.copies.add(content)
	if err != nil {
		return origin{id: idOf(content, ""), lost: fmt.Errorf("it could not be copied beforehand: %w", err)}
	}
	return origin{copied: copied}
}

// lose gives up a file's content. A recent one is still hashed, since its stamp will not
// tell whether it changed.
func (s *Snapshot) lose(f *file, reason error) origin {
	o := origin{lost: reason}
	if f.isRecent {
		o.id = s.hash(f, "")
	}
	return o
}

// firstContent returns what a file held at the first look.
func (s *Snapshot) firstContent(ctx context.Context, f *file) ([]byte, error) {
	switch {
	case f.lost != nil:
		return nil, f.lost
	case f.copied != nil:
		return s.copies.get(f.copied)
	}
	repository := f.repository
	if _, err := os.Lstat(repository.gitDir); err != nil {
		if repository = s.renamed(repository); repository == nil {
			return nil, errors.New("the repository that held its earlier content was removed")
		}
	}
	content, err := repository.blob(ctx, f.id, s.options.Limits.File)
	switch {
	case err != nil:
		return nil, fmt.Errorf("its earlier content is lost: %w", err)
	case idOf(content, f.id) != f.id:
		return nil, errors.New("git's copy of its earlier content is damaged")
	case int64(len(content)) == f.size:
		return content, nil
	}
	// The rule by which git converted it may have gone since, as after git -c core.autocrlf=true clone.
	if !bytes.Contains(content, []byte("\r")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	if int64(len(content)) != f.size {
		return nil, errors.New("git holds its earlier content only in a converted form")
	}
	return content, nil
}

// renamed returns the repository that the second look found in the place to which old was moved, or nil.
func (s *Snapshot) renamed(old *repository) *repository {
	for _, r := range s.second.repositories {
		if os.SameFile(old.gitInfo, r.gitInfo) {
			return r
		}
	}
	return nil
}

func (s stamp) changedAt() int64 { return cmp.Or(s.ctime, s.mtime) }

// tick is well above one step of the file system's clock.
func (s stamp) tick() time.Duration {
	if s.changedAt()%1e9 == 0 {
		return 3 * time.Second
	}
	return 50 * time.Millisecond
}
