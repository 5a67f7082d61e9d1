package cli

import (
	"bufio"
	"compress/gzip"
	"context"
	"io"
	"os"
	"sync"

	"github.com/cstream/cstream/cmd/internal/feed"
	"github.com/cstream/cstream/decode"
)

// inputs returns the source as the decoder takes it.
func (s *session) inputs() (inputs []decode.Input) {
	if s.child != nil {
		open := func() (io.ReadCloser, error) { return s.child.output, nil }
		return []decode.Input{{Name: "-", Open: open}}
	}
	for _, f := range s.source.files {
		inputs = append(inputs, decode.Input{Name: f.name, Open: func() (io.ReadCloser, error) { return s.open(f) }})
	}
	return inputs
}

func (s *session) open(f file) (io.ReadCloser, error) {
	if f.err != nil {
		return nil, f.err
	}
	if err := s.reading.Err(); err != nil {
		return nil, err
	}
	opened, closeIt := os.Stdin, func() error { return nil }
	if f.name != "-" {
		var err error
		if opened, err = os.Open(f.name); err != nil {
			return nil, err
		}
		closeIt = opened.Close
	}
	if f.isRegular() {
		return s.newInput(stoppable{s.reading, opened}, closeIt), nil
	}
	pipe := feed.New(opened)
	s.timeIdleness(pipe)
	context.AfterFunc(s.reading, pipe.Finish)
	return s.newInput(pipe, func() error {
		pipe.OnSilence(0, nil)
		return closeIt()
	}), nil
}

// stoppable is a regular file, which never keeps a read waiting.
type stoppable struct {
	reading context.Context
	file    *os.File
}

func (r stoppable) Read(p []byte) (int, error) {
	if err := r.reading.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p)
}

// An input counts, unzips and logs what it reads.
type input struct {
	raw   readerFunc
	log   *logFile
	close func() error

	mu       sync.Mutex // a session that gives up drains it from another goroutine
	unzipped io.Reader
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (s *session) newInput(r io.Reader, closeIt func() error) *input {
	counted := func(p []byte) (int, error) {
		n, err := r.Read(p)
		s.bytesRead.Add(int64(n))
		return n, err
	}
	return &input{raw: counted, log: s.log, close: closeIt}
}

func (in *input) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.unzipped == nil {
		r, err := unzip(in.raw)
		if err != nil {
			return 0, err
		}
		in.unzipped = r
		in.log.nextInput()
	}
	n, err := in.unzipped.Read(p)
	in.log.append(p[:n])
	return n, err
}

func (in *input) Close() error { return in.close() }

// unzip goes by content, since stdin has no name. Reads larger than its buffer
// pass straight through.
func unzip(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	magic, err := buffered.Peek(2)
	if string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	if err != nil && len(magic) == 0 {
		return nil, err
	}
	return buffered, nil
}
