package cli

import (
	"bufio"
	"compress/gzip"
	"context"
	"io"
	"sync"
	"sync/atomic"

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
	if f.isRegular() {
		opened, err := f.open()
		if err != nil {
			return nil, err
		}
		return &input{session: s, ReadCloser: stoppable{opened, s.reading}}, nil
	}
	pipe := feed.Open(f.open)
	s.timeIdleness(pipe)
	context.AfterFunc(s.reading, pipe.Finish)
	return &input{session: s, ReadCloser: pipe}, nil
}

// stoppable is a regular file, which never keeps a read waiting.
type stoppable struct {
	io.ReadCloser
	reading context.Context
}

func (r stoppable) Read(p []byte) (int, error) {
	if err := r.reading.Err(); err != nil {
		return 0, err
	}
	return r.ReadCloser.Read(p)
}

// An input counts, unzips and logs what it reads.
type input struct {
	io.ReadCloser
	session *session

	mu       sync.Mutex // a session that gives up drains it from another goroutine
	unzipped io.Reader
}

type counter struct {
	io.Reader
	bytes *atomic.Int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}

func (in *input) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.unzipped == nil {
		r, err := unzip(counter{in.ReadCloser, &in.session.bytesRead})
		if err != nil {
			return 0, err
		}
		in.unzipped = r
		in.session.log.nextInput()
	}
	n, err := in.unzipped.Read(p)
	in.session.log.append(p[:n])
	return n, err
}

const gzipMagic = "\x1f\x8b"

// unzip goes by content, since stdin has no name. Reads larger than its buffer
// pass straight through.
func unzip(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	magic, err := buffered.Peek(2)
	if string(magic) == gzipMagic {
		return gzip.NewReader(buffered)
	}
	if err != nil && len(magic) == 0 {
		return nil, err
	}
	return buffered, nil
}
