package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
)

// A logFile is the file of --log. It keeps its first error for close, so that
// trouble with it never cuts a run short. A nil logFile logs nothing.
type logFile struct {
	mu    sync.Mutex
	file  *os.File
	err   error
	head  string // the file's first two bytes, or "" while it is empty
	last  byte
	fresh bool // the next bytes are the first of an input
}

func openLog(name string, src source) (*logFile, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, logError(name, err)
	}
	l := &logFile{file: f}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		err = l.inspect(info, src)
	}
	if err != nil {
		return nil, logError(name, cmp.Or(err, f.Close()))
	}
	return l, nil
}

// inspect refuses a file that is being read or written already, and one after
// whose content nothing could be read back.
func (l *logFile) inspect(log os.FileInfo, src source) error {
	files := src.files
	if src.command.Stdin != nil {
		files = []file{statFile("-")}
	}
	if slices.ContainsFunc(files, func(f file) bool { return os.SameFile(log, f.info) }) {
		return errors.New("it is also an input")
	}
	if stdout, err := os.Stdout.Stat(); err == nil && os.SameFile(log, stdout) {
		return errors.New("it is also the output")
	}
	if log.Size() > 0 {
		l.head, l.last = ends(l.file.Name(), log.Size())
	}
	return checkJoin(l.head, "")
}

// checkJoin takes the first two bytes of the log and of what is to follow.
func checkJoin(log, input string) error {
	isUTF16 := func(head string) bool { return head == "\xff\xfe" || head == "\xfe\xff" }
	if log == gzipMagic || isUTF16(log) || log != "" && isUTF16(input) {
		return errors.New("gzip or UTF-16 cannot share a file with another stream, and could not be read back")
	}
	return nil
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
	if head := string(p[:min(2, len(p))]); l.fresh {
		if l.err = cmp.Or(l.err, checkJoin(l.head, head)); l.head != "" && l.last != '\n' {
			p = append([]byte{'\n'}, p...)
		}
		l.head = cmp.Or(l.head, head)
	}
	if l.err == nil {
		_, l.err = l.file.Write(p)
	}
	l.fresh, l.last = false, p[len(p)-1]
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
