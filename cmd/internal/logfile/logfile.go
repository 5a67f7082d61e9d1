// Package logfile writes the --log file. It appends only whole lines, with one write for each batch of
// lines, so that any number of processes can share a log.
package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cstream/cstream/cmd/internal/outfile"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/filetype"
)

// A Log is an open log file. It keeps its first error for Close to return, so that trouble with the
// log never cuts a run short.
type Log struct {
	// SavedAs is the name of a backup of the whole log, or "". Close makes the backup if the log was
	// replaced by another file, which lacks the log's earlier runs.
	SavedAs string

	mu           sync.Mutex
	file         *os.File
	info         fs.FileInfo
	place        outfile.Place
	reader       *os.File // the same file, for reading; nil if it is a pipe or is write-only
	isNew        bool     // Open created the file in a folder that the user named
	err          error
	form         form // the form of the file's content
	lacksNewline bool // the file ends in the middle of a line

	heading      []byte // see SetHeading
	end          int64  // the file's size after this process's last write
	written      []span // the parts of the file that this process wrote
	wasTruncated bool   // another program truncated the file after this process wrote to it

	partial   []byte // the current input's unfinished last line
	inputForm form   // the current input's form; empty until its first line is complete
}

// Open opens the named file for appending. If name is a folder, Open creates a new file in it. Open
// refuses a file that is also one of the inputs or the output.
func Open(name string, now time.Time, inputs []fs.FileInfo, output fs.FileInfo) (*Log, error) {
	l, err := open(name, now)
	if err != nil {
		return nil, logError(name, err)
	}
	if err := l.inspect(inputs, output); err != nil {
		_ = l.reader.Close() // it was only read
		return nil, logError(name, cmp.Or(err, l.file.Close()))
	}
	return l, nil
}

func open(name string, now time.Time) (*Log, error) {
	const appending = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	info, err := os.Stat(name)
	if os.IsPathSeparator(name[len(name)-1]) || err == nil && info.IsDir() {
		if err := os.MkdirAll(name, 0o700); err != nil {
			return nil, err
		}
		name = filepath.Join(name, fmt.Sprintf("%s-%d.ndjson", now.UTC().Format("20060102T150405.000000Z"), rand.Uint32()))
		file, err := outfile.Open(name, appending|os.O_EXCL, 0o600)
		return &Log{file: file, isNew: true}, err
	}
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		return nil, errors.New("a log is plain text, so its name cannot end in .gz; gzip it afterwards")
	}
	file, err := outfile.Open(name, appending, 0o600)
	return &Log{file: file}, err
}

func (l *Log) inspect(inputs []fs.FileInfo, output fs.FileInfo) (err error) {
	if l.info, err = l.file.Stat(); err != nil || !filetype.IsRegular(l.info) {
		return err
	}
	for _, input := range inputs {
		if os.SameFile(l.info, input) {
			return errors.New("it is also an input")
		}
	}
	if os.SameFile(l.info, output) {
		return errors.New("it is also the output")
	}
	l.reader, _ = outfile.Open(l.file.Name(), os.O_RDONLY, 0) // without it, the log can still be written
	l.place, l.end = outfile.PlaceOf(l.file), l.info.Size()
	l.form, l.lacksNewline = inspectEnds(l.reader, l.info.Size())
	return checkAppend(l.form, lines)
}

// inspectEnds returns a file's form, judging by its first line, and reports whether its last line lacks
// a newline. A file that cannot be read is treated as text, which at worst adds a blank line to the log.
func inspectEnds(file *os.File, size int64) (_ form, lacksNewline bool) {
	if size == 0 {
		return "", false
	}
	head, tail := make([]byte, 256), []byte{0}
	n, _ := file.ReadAt(head, 0)
	_, _ = file.ReadAt(tail, size-1)
	return cmp.Or(formOf(head[:n]), lines), tail[0] != '\n'
}

// Stat describes the file as it was opened.
func (l *Log) Stat() fs.FileInfo { return l.info }

// Works reports whether every write so far has succeeded.
func (l *Log) Works() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err == nil
}

// Close closes the log and returns its first error. If the run removed the file, Close puts it back. If
// Open created the file in a folder and the file is still empty, Close removes it, since an empty file
// would later be read as an input with no run.
func (l *Log) Close() error {
	l.endInput()
	l.mu.Lock()
	defer l.mu.Unlock()
	name, isEmpty, err := l.file.Name(), l.isNew && l.form == "", l.err
	if !isEmpty {
		err = cmp.Or(err, l.restore())
	}
	err = cmp.Or(err, l.file.Close())
	_ = l.reader.Close() // it was only read
	if isEmpty {
		_ = os.Remove(name) // the run may have done so already
	} else {
		err = cmp.Or(err, l.place.Confirm())
	}
	if err != nil {
		return logError(name, err)
	}
	return nil
}

func logError(name string, err error) error {
	return fmt.Errorf("cannot write the log %s: %w", name, verdict.WithoutPath(err))
}
