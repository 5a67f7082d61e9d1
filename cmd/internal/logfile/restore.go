package logfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/cstream/cstream/cmd/internal/verdict"
)

// This file puts the log back at its path. A run that works in the log's folder may remove
// it with git clean, or leave an earlier copy there with git stash. Its bytes can still be read
// through the open file.

// A span is a part of the file.
type span struct{ start, end int64 }

func (l *Log) restore() error {
	if l.info.Mode().IsRegular() && (l.wasCut || l.size() < l.end) {
		return errors.New("another program truncated it, so it lacks some of this run")
	}
	path, err := l.place.Reclaim(l.info)
	if path != "" && err == nil {
		err = l.restoreAt(path)
	}
	if err == nil {
		return nil
	}
	kept, keepErr := os.CreateTemp("", "cstream-*.ndjson")
	if keepErr != nil || cmp.Or(l.copy(kept, span{0, l.size()}), kept.Close()) != nil {
		return err
	}
	return fmt.Errorf("the run removed it, and it cannot be put back (%s); it is saved as %s", verdict.WithoutPath(err).Error(), kept.Name())
}

// restoreAt completes the file at path if that is the start of the log, or is not there. To
// any other log there it appends the lines of this process.
func (l *Log) restoreAt(path string) (err error) {
	if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || hasOtherNames(info)) {
		return errors.New("something other than a log is in its place")
	}
	to, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE|noFollow, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, to.Close()) }()
	defer lock(to)()
	size, err := to.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if l.beginsWith(to, size) {
		_ = to.Chmod(l.info.Mode().Perm()) // git makes it readable by all; it may be another user's
		return l.copy(to, span{size, l.size()})
	}
	form, torn := endsOf(to, size)
	if err = checkJoin(form, l.form); err == nil && torn {
		_, err = to.WriteString("\n")
	}
	if err != nil {
		return err
	}
	return l.copy(to, l.written...)
}

// beginsWith reports whether the first size bytes of the log are those of another file.
func (l *Log) beginsWith(other *os.File, size int64) bool {
	ours, theirs := make([]byte, 64<<10), make([]byte, 64<<10)
	for offset := int64(0); offset < size; offset += int64(len(ours)) {
		n := min(int64(len(ours)), size-offset)
		_, ourErr := l.reader.ReadAt(ours[:n], offset)
		_, theirErr := other.ReadAt(theirs[:n], offset)
		if ourErr != nil || theirErr != nil || !bytes.Equal(ours[:n], theirs[:n]) {
			return false
		}
	}
	return true
}

func (l *Log) copy(to io.Writer, spans ...span) error {
	for _, s := range spans {
		if _, err := io.Copy(to, io.NewSectionReader(l.reader, s.start, s.end-s.start)); err != nil {
			return err
		}
	}
	return nil
}
