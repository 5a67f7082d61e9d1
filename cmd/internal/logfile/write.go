package logfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/pipe"
)

// A form is the layout or encoding of a stream. It decides what can be appended to a log.
type form string

const (
	lines    form = "one event a line"
	indented form = "indented JSON"
	utf16    form = "UTF-16"
	binary   form = "binary data"
)

// formOf returns the form of a stream, judging by its first line. It returns "" if head is blank.
func formOf(head []byte) form {
	first, _, _ := bytes.Cut(bytes.TrimSpace(bytes.TrimPrefix(head, []byte("\ufeff"))), []byte{'\n'})
	first = bytes.TrimSpace(first)
	switch {
	case len(first) == 0:
		return ""
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return utf16
	case bytes.HasPrefix(head, []byte("\x1f\x8b")), bytes.IndexByte(first, 0) >= 0 && bytes.IndexByte(first, '{') != 0:
		return binary
	case string(first) == "{", string(first) == "[", bytes.HasPrefix(first, []byte("[{")) && first[len(first)-1] == ',':
		return indented
	}
	return lines
}

// checkAppend returns an error if the input could not be read back after being appended to the log.
func checkAppend(log, input form) error {
	switch {
	case log == utf16, log == binary:
		return fmt.Errorf("it holds %s, so anything appended to it could not be read back", log)
	case input == binary, log != "" && input != lines && input != log:
		return fmt.Errorf("the input is %s, which could not be read back from the log", input)
	}
	return nil
}

// Write appends the whole lines in p to the log, and buffers the rest. It never fails: Close
// returns the first error.
func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	end := bytes.LastIndexByte(p, '\n') + 1
	if end == 0 && len(l.partial) <= decode.MaxLine {
		l.partial = append(l.partial, p...)
		return len(p), nil
	}
	l.write(append(l.partial, p[:end]...))
	l.partial = append(l.partial[:0], p[end:]...)
	return len(p), nil
}

// endInput writes the input's last line, and adds a newline if it lacks one.
func (l *Log) endInput() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.partial) > 0 && cmp.Or(l.inputForm, formOf(l.partial)) != utf16 {
		l.partial = append(l.partial, '\n')
	}
	l.write(l.partial)
	l.partial, l.inputForm = l.partial[:0], ""
}

func (l *Log) write(text []byte) {
	if l.inputForm == "" && len(text) > 0 {
		l.inputForm = formOf(text)
		l.err = cmp.Or(l.err, checkAppend(l.form, cmp.Or(l.inputForm, lines)))
		l.form = cmp.Or(l.form, l.inputForm)
	}
	if l.err != nil || len(text) == 0 {
		return
	}
	if l.lacksNewline {
		text, l.lacksNewline = append([]byte{'\n'}, text...), false
	}
	// Lock out other processes until the write is done. A line that names no session is attributed to
	// the last heading before it, so no other writer may come between the size check and the write.
	defer lock(l.file)()
	start := l.size()
	if l.heading != nil && start != l.end {
		text = slices.Concat(l.heading, text)
	}
	l.wasTruncated = l.wasTruncated || start < l.end
	_, l.err = l.file.Write(text)
	l.end = l.size()
	if last := len(l.written) - 1; last >= 0 && l.written[last].end == start {
		l.written[last].end = l.end
	} else {
		l.written = append(l.written, span{start, l.end})
	}
}

// size returns the file's current size, or 0 if it has none, as with a pipe.
func (l *Log) size() int64 {
	size, _ := l.file.Seek(0, io.SeekEnd)
	return size
}

// SetHeading sets the heading: a line that says which process wrote the lines after it. The heading is
// written again whenever another process has appended to the log since this process's last write.
func (l *Log) SetHeading(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heading = line
}

// Tee returns a reader that decompresses the input if necessary, and copies everything it reads to the log.
func (l *Log) Tee(input io.ReadCloser) io.ReadCloser { return tee{pipe.Unzip(input), l} }

type tee struct {
	io.ReadCloser
	log *Log
}

func (t tee) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	_, _ = t.log.Write(p[:n])
	if err != nil {
		t.log.endInput()
	}
	return n, err
}
