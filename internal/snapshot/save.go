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

// An origin says where to find the content that a file had at the time of Take.
type origin struct {
	id string // git's id for the content; empty if it was not computed

	// If neither of these is set, the file's repository holds the content under id.
	copied *place
	lost   error // why the content was not saved
}

// saveContents gives each file an origin. It copies the files that no commit holds. It also removes
// ignored and skipped files from the listing.
func (s *Snapshot) saveContents(ctx context.Context, began time.Time) error {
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
	// Small files come first, so that as many as possible are saved if space runs out.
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
			f.origin = s.saveContent(f)
		}
	}
	for _, r := range s.first.repositories {
		r.index, r.names, r.commit = nil, nil, nil
	}
	return context.Cause(ctx)
}

// saveContent reads a file and copies it, unless it turns out to equal the blob f.id.
func (s *Snapshot) saveContent(f *file) origin {
	limits := s.options.Limits
	noRoom := fmt.Errorf("the uncommitted files add up to more than %s", mebibytes(limits.Copies))
	switch {
	case f.size > limits.File:
		return s.skipContent(f, errTooLarge(limits.File))
	case f.id == "" && s.copies.size+f.size > limits.Copies:
		return s.skipContent(f, noRoom)
	}
	content, err := s.read(f)
	switch {
	case err != nil:
		return origin{lost: fmt.Errorf("it could not be read before the run: %w", err)}
	case f.id != "" && idOf(content, f.id) == f.id:
		return f.origin
	case s.copies.size+f.size > limits.Copies:
		return origin{id: idOf(content, ""), lost: noRoom}
	}
	copied, err := s.copies.add(content)
	if err != nil {
		return origin{id: idOf(content, ""), lost: fmt.Errorf("it could not be copied before the run: %w", err)}
	}
	return origin{copied: copied}
}

// skipContent returns the origin of a file whose content is not saved. A recent file is still
// hashed, since its stamp will not show whether it changed.
func (s *Snapshot) skipContent(f *file, reason error) origin {
	o := origin{lost: reason}
	if f.isRecent {
		o.id = s.hash(f, "")
	}
	return o
}

// firstContent returns what a file held at the time of Take.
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
	// The size differs, so git converted the line endings. The rule that did so may no longer be
	// configured, as after git -c core.autocrlf=true clone.
	if !bytes.Contains(content, []byte("\r")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	if int64(len(content)) != f.size {
		return nil, errors.New("git holds its earlier content only in a converted form")
	}
	return content, nil
}

// renamed finds the repository old in the second listing, after it was moved. It returns nil if old
// is not there.
func (s *Snapshot) renamed(old *repository) *repository {
	for _, r := range s.second.repositories {
		if os.SameFile(old.gitInfo, r.gitInfo) {
			return r
		}
	}
	return nil
}

func (s stamp) changedAt() int64 { return cmp.Or(s.ctime, s.mtime) }

// tick returns a duration well above the resolution of the file system's timestamps.
func (s stamp) tick() time.Duration {
	if s.changedAt()%1e9 == 0 {
		return 3 * time.Second
	}
	return 50 * time.Millisecond
}
