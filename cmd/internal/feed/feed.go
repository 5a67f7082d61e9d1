// Package feed reads a pipe in a way that can be timed and called off, which a
// plain read cannot.
package feed

import (
	"io"
	"os"
	"sync"
	"time"
)

const (
	chunkSize = 128 << 10
	readAhead = 4 // chunks

	// After Finish, all that was written before it is in the pipe or in a chunk.
	// These bound the reading of that much, whoever goes on writing or only
	// keeps the pipe open. Linux lets a pipe grow to 1 MiB.
	finalBytes = 1<<20 + readAhead*chunkSize
	finalWait  = 500 * time.Millisecond
)

// A Reader reads a pipe on a goroutine of its own.
type Reader struct {
	Alarm

	full, empty chan []byte
	err         error // why full was closed
	chunk, rest []byte

	finishing chan struct{}
	finish    sync.Once
	bytesLeft int
	waitLeft  time.Duration
}

// New starts to read pipe, and closes it at its end.
func New(pipe *os.File) *Reader {
	return Open(func() (*os.File, error) { return pipe, nil })
}

// Open is New for a pipe that is yet to be opened, which can block as well.
func Open(open func() (*os.File, error)) *Reader {
	f := &Reader{
		full: make(chan []byte, readAhead), empty: make(chan []byte, readAhead),
		finishing: make(chan struct{}), bytesLeft: finalBytes, waitLeft: finalWait,
	}
	for range readAhead {
		f.empty <- nil
	}
	go f.pump(open)
	return f
}

func (f *Reader) pump(open func() (*os.File, error)) {
	defer close(f.full)
	var r *os.File
	if r, f.err = open(); f.err != nil {
		return
	}
	defer func() { _ = r.Close() }() // it has been read to its end
	widen(r)
	for f.err == nil {
		chunk := <-f.empty
		if chunk == nil {
			chunk = make([]byte, chunkSize)
		}
		var n int
		n, f.err = r.Read(chunk[:chunkSize])
		f.full <- chunk[:n]
	}
}

// Finish makes Read give what has arrived, however slowly it is called, and
// then io.EOF. It may be called on any goroutine.
func (f *Reader) Finish() { f.finish.Do(func() { close(f.finishing) }) }

// Close turns the alarm off.
func (f *Reader) Close() error {
	f.OnSilence(0, nil)
	return nil
}

func (f *Reader) Read(p []byte) (int, error) {
	for len(f.rest) == 0 {
		if f.chunk != nil {
			f.empty <- f.chunk
		}
		var err error
		f.startWaiting()
		if f.chunk, err = f.next(); err != nil {
			return 0, err // the silence goes on, for whoever waits for the writer to exit
		}
		f.stopWaiting()
		f.rest = f.chunk
	}
	n := copy(p, f.rest)
	f.rest = f.rest[n:]
	return n, nil
}

func (f *Reader) next() ([]byte, error) {
	select {
	case <-f.finishing:
	default:
		select {
		case chunk, ok := <-f.full:
			return f.received(chunk, ok)
		case <-f.finishing:
		}
	}
	if f.bytesLeft <= 0 || f.waitLeft <= 0 {
		return nil, io.EOF
	}
	defer func(start time.Time) { f.waitLeft -= time.Since(start) }(time.Now())
	select {
	case chunk, ok := <-f.full:
		f.bytesLeft -= len(chunk)
		return f.received(chunk, ok)
	case <-time.After(f.waitLeft):
		return nil, io.EOF
	}
}

func (f *Reader) received(chunk []byte, ok bool) ([]byte, error) {
	if !ok {
		return nil, f.err
	}
	return chunk, nil
}
