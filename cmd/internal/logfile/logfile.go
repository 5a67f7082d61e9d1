// Package logfile writes the file of --log. It appends whole lines, each batch in
// one write, so that any number of processes can share a log.
package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/cstream/cstream/cmd/internal/verdict"
)

// A Log keeps its first error for Close, so that trouble with it never cuts a run short.
type Log struct {
	mu    sync.Mutex
	file  *os.File
	isNew bool // it was made in a folder
	err   error
	form  form // of what it holds
	torn  bool // its last line lacks a newline

	heading []byte // says whose the next lines are
	end     int64  // of the file, after its last write

	partial   []byte // the current input's last line so far
	inputForm form   // empty until the input's first line is whole
}

// Open opens the named file, or a new one in a folder. It refuses a file that is
// among the inputs or is the output.
func Open(name string, now time.Time, inputs []fs.FileInfo, output fs.FileInfo) (*Log, error) {
	l, err := open(name, now)
	if err != nil {
		return nil, logError(name, err)
	}
	if err := l.inspect(inputs, output); err != nil {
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
		file, err := os.CreateTemp(name, now.UTC().Format("20060102T150405.000000Z")+"-*.ndjson")
		return &Log{file: file, isNew: true}, err
	}
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		return nil, errors.New("a log is plain text, so its name cannot end in .gz; gzip it afterwards")
	}
	file, err := os.OpenFile(name, appending, 0o600)
	return &Log{file: file}, err
}

func (l *Log) inspect(inputs []fs.FileInfo, output fs.FileInfo) error {
	info, err := l.file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	for _, input := range inputs {
		if os.SameFile(info, input) {
			return errors.New("it is also an input")
		}
	}
	if os.SameFile(info, output) {
		return errors.New("it is also the output")
	}
	if info.Size() == 0 {
		return nil
	}
	head, last := ends(l.file.Name(), info.Size())
	l.form, l.torn = cmp.Or(formOf(head), lines), last != '\n'
	return checkJoin(l.form, lines)
}

// ends returns a file's first bytes and its last. What cannot be read is taken for
// text, which at worst puts a blank line into the log.
func ends(name string, size int64) (head []byte, last byte) {
	f, err := os.Open(name)
	if err != nil {
		return nil, 0
	}
	defer func() { _ = f.Close() }() // it was only read
	head, tail := make([]byte, 256), []byte{0}
	n, _ := f.ReadAt(head, 0)
	_, _ = f.ReadAt(tail, size-1)
	return head[:n], tail[0]
}

// Stat describes the file, or returns nil.
func (l *Log) Stat() fs.FileInfo {
	info, _ := l.file.Stat()
	return info
}

// Works reports whether the log has taken everything so far.
func (l *Log) Works() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err == nil
}

// Close ends the log, and returns its first error. A new file in a folder is removed
// if it is empty, since it would read back as an input with no run.
func (l *Log) Close() error {
	l.EndInput()
	l.mu.Lock()
	defer l.mu.Unlock()
	err := cmp.Or(l.err, l.file.Close())
	if l.isNew && l.form == "" {
		err = cmp.Or(err, os.Remove(l.file.Name()))
	}
	if err != nil {
		return logError(l.file.Name(), err)
	}
	return nil
}

func logError(name string, err error) error {
	return fmt.Errorf("cannot write the log %s: %w", name, verdict.WithoutPath(err))
}
