package logfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cstream/cstream/cmd/internal/outfile"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/filetype"
)

// This file puts the log back at its path. A run that works in the log's folder may remove the log with
// git clean, or replace it with an earlier copy with git stash. The log's bytes can still be read
// through the open file.

// A span is a part of the file.
type span struct{ start, end int64 }

func (l *Log) restore() error {
	if filetype.IsRegular(l.info) && (l.wasTruncated || l.size() < l.end) {
		return errors.New("another program truncated it, so it lacks some of this run")
	}
	if outfile.IsBeingDeleted(l.file) {
		if err := l.switchToCopy(); err != nil {
			return fmt.Errorf("the run removed it, and it cannot be copied: %w", verdict.WithoutPath(err))
		}
	}
	path, err := l.place.Reclaim(l.info)
	if path != "" && err == nil {
		err = l.restoreAt(path)
	}
	if err == nil {
		return nil
	}
	if name := l.saveElsewhere(); name != "" {
		return fmt.Errorf("the run removed it, and it cannot be put back (%s); it is saved as %s", verdict.WithoutPath(err).Error(), name)
	}
	return err
}

// switchToCopy closes the deleted file, so that its name can be used again. The Log then reads from a
// temporary copy, which is open but already unlinked.
func (l *Log) switchToCopy() error {
	name := l.saveElsewhere()
	saved, err := outfile.Open(name, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	_, _, _ = l.file.Close(), l.reader.Close(), os.Remove(name) // the copy has all that was written
	l.file, l.reader = saved, saved
	return nil
}

// saveElsewhere copies the log to the temporary folder, and returns the copy's name, or "" on failure.
func (l *Log) saveElsewhere() string {
	saved, err := os.CreateTemp("", "cstream-*.ndjson")
	if err != nil || cmp.Or(l.copy(saved, span{0, l.size()}), saved.Close()) != nil {
		return ""
	}
	return saved.Name()
}

// restoreAt puts the log back at path. It restores the whole log if the file at path is missing, is a
// prefix of the log, or is an edited copy of the log. If some other file is there, restoreAt appends
// only the lines that this process wrote.
func (l *Log) restoreAt(path string) (err error) {
	if info, err := os.Lstat(path); err == nil && (!filetype.IsRegular(info) || hasHardLinks(info)) {
		return errors.New("something other than a log is in its place")
	}
	to, err := outfile.Open(path, os.O_RDWR|os.O_APPEND|os.O_CREATE|noFollow, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, to.Close()) }()
	defer lock(to)()
	size, err := to.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	isPrefix := l.beginsWith(to, size)
	if !isPrefix && l.hasAllRunsOf(to, size) { // as after sed -i on every file in the repository
		if err := os.Truncate(path, 0); err != nil {
			return err
		}
		isPrefix, size = true, 0
	}
	if isPrefix {
		// git recreates the file as readable by all. Chmod fails if another user owns the file.
		_ = to.Chmod(l.info.Mode().Perm())
		return l.copy(to, span{size, l.size()})
	}
	form, lacksNewline := inspectEnds(to, size)
	if err = checkAppend(form, l.form); err == nil && lacksNewline {
		_, err = to.WriteString("\n")
	}
	if err != nil {
		return err
	}
	if l.info.Size() > 0 {
		l.SavedAs = l.saveElsewhere()
	}
	return l.copy(to, l.written...)
}

// beginsWith reports whether the log and another file have the same first size bytes.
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

// hasAllRunsOf reports whether the log contains every run that cstream recorded in other. It returns
// false if other has no such run.
func (l *Log) hasAllRunsOf(other *os.File, size int64) bool {
	ours, theirs := processesIn(l.reader, l.size()), processesIn(other, size)
	return theirs != nil && !slices.ContainsFunc(theirs, func(id string) bool { return !slices.Contains(ours, id) })
}

func processesIn(file *os.File, size int64) (ids []string) {
	d := decode.NewDecoder(io.NewSectionReader(file, 0, size))
	d.Omit = wire.OmitAll
	for ev, err := range d.Events() {
		if err == nil && ev.Kind == wire.RecordStarted {
			ids = append(ids, ev.Record.Process)
		}
	}
	return ids
}

func (l *Log) copy(to io.Writer, spans ...span) error {
	for _, s := range spans {
		if _, err := io.Copy(to, io.NewSectionReader(l.reader, s.start, s.end-s.start)); err != nil {
			return err
		}
	}
	return nil
}
