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

// A form is how a stream is saved, as far as that decides what can follow it.
type form string

const (
	lines    form = "one event a line"
	indented form = "indented JSON"
	utf16    form = "UTF-16"
	binary   form = "binary data"
)

// formOf judges by a stream's first line. It returns "" if that is blank so far.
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

// checkJoin refuses an input that could not be read back from the log.
func checkJoin(log, input form) error {
	switch {
	case log == utf16, log == binary:
		return fmt.Errorf("it holds %s, so what followed could not be read back", log)
	case input == binary, log != "" && input != lines && input != log:
		return fmt.Errorf("the input is %s, which could not be read back from it", input)
	}
	return nil
}

// Write takes more of the current input. It never fails.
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

// EndInput writes the input's last line, with the newline that it may lack.
func (l *Log) EndInput() {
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
		l.err = cmp.Or(l.err, checkJoin(l.form, cmp.Or(l.inputForm, lines)))
		l.form = cmp.Or(l.form, l.inputForm)
	}
	if l.err != nil || len(text) == 0 {
		return
	}
	if l.torn {
		text, l.torn = append([]byte{'\n'}, text...), false
	}
	// Lines that name no session can share a log only if all its writers take turns.
	defer lock(l.file)()
	start := l.size()
	if l.heading != nil && start != l.end {
		text = slices.Concat(l.heading, text)
	}
	l.wasCut = l.wasCut || start < l.end
	_, l.err = l.file.Write(text)
	l.end = l.size()
	if last := len(l.written) - 1; last >= 0 && l.written[last].end == start {
		l.written[last].end = l.end
	} else {
		l.written = append(l.written, span{start, l.end})
	}
}

// size is 0 for what has none, such as a pipe.
func (l *Log) size() int64 {
	size, _ := l.file.Seek(0, io.SeekEnd)
	return size
}

// SetHeading gives a line that is to come first whenever another process has written
// since this one.
func (l *Log) SetHeading(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heading = line
}

// Tee returns the input, unzipped, and logs what is read of it.
func (l *Log) Tee(input io.ReadCloser) io.ReadCloser { return tee{pipe.Unzip(input), l} }

type tee struct {
	io.ReadCloser
	log *Log
}

func (t tee) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	_, _ = t.log.Write(p[:n])
	if err != nil {
		t.log.EndInput()
	}
	return n, err
}
