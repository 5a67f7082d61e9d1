package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"
)

// A logFile is the file of --log. It keeps its first error for close, so that
// trouble with it never cuts a run short. A nil logFile logs nothing.
type logFile struct {
	mu      sync.Mutex
	file    *os.File
	err     error
	midLine bool // the file does not end with a newline
	fresh   bool // the next bytes are the first of an input
}

// openLog refuses a file that is also an input, which would grow for ever.
func openLog(name string, src source) (*logFile, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, logError(name, err)
	}
	l := &logFile{file: f}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		head, tail := ends(name, info.Size())
		l.midLine = info.Size() > 0 && tail != '\n'
		if isInput(info, src) {
			err = errors.New("it is also an input")
		} else if head == gzipMagic || head == "\xff\xfe" || head == "\xfe\xff" {
			err = errors.New("it is gzipped or in UTF-16, so what is appended could not be read back")
		}
	}
	if err != nil {
		return nil, logError(name, cmp.Or(err, f.Close()))
	}
	return l, nil
}

func isInput(log os.FileInfo, src source) bool {
	files := src.files
	if src.command.Stdin != nil {
		files = []file{statFile("-")}
	}
	for _, f := range files {
		if f.err == nil && os.SameFile(log, f.info) {
			return true
		}
	}
	return false
}

// ends returns a file's first two bytes and its last. Those that cannot be read
// are 0, which at worst puts a blank line into the log.
func ends(name string, size int64) (head string, tail byte) {
	var b [3]byte
	if f, err := os.Open(name); err == nil {
		_, _ = f.ReadAt(b[:2], 0)
		_, _ = f.ReadAt(b[2:], size-1)
		_ = f.Close()
	}
	return string(b[:2]), b[2]
}

func (l *logFile) nextInput() {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.fresh = true
	}
}

func (l *logFile) append(p []byte) {
	if l == nil || len(p) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fresh && l.midLine {
		p = append([]byte{'\n'}, p...)
	}
	if l.err == nil {
		_, l.err = l.file.Write(p)
	}
	l.fresh, l.midLine = false, p[len(p)-1] != '\n'
}

// works reports whether there is a log, and it has taken everything so far.
func (l *logFile) works() bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err == nil
}

func (l *logFile) close() error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := cmp.Or(l.err, l.file.Close()); err != nil {
		return logError(l.file.Name(), err)
	}
	return nil
}

func logError(name string, err error) error {
	return fmt.Errorf("cannot write the log %s: %w", name, withoutPath(err))
}
