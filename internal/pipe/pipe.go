// Package pipe reads a pipe in a way that can be timed and ended, which a plain
// read cannot.
package pipe

import (
	"io"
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

	// Tick is the step in which waiting is measured. A step never counts for more
	// than this, so time spent suspended is not taken for silence.
	Tick = 50 * time.Millisecond
)

// A Reader reads a pipe on a goroutine of its own. If the writer pauses in
// mid-line, one Read returns 0 and no error.
type Reader struct {
	// OnWait, if set, is called by Read after each step of waiting, with the time
	// of that step and of all since the last data. Time between reads, as when the
	// output is blocked, does not count.
	OnWait  func(step, silence time.Duration)
	OnClose func()

	full, empty chan []byte
	err         error // why full was closed
	chunk, rest []byte
	midLine     bool
	silence     time.Duration

	closed, finishing chan struct{}
	finish            sync.Once
	bytesLeft         int
	waitLeft          time.Duration
}

// New starts to read pipe, and closes it at its end.
func New(pipe io.ReadCloser) *Reader {
	return Open(func() (io.ReadCloser, error) { return pipe, nil })
}

// Open is New for a pipe that is yet to be opened, which can block as well.
func Open(open func() (io.ReadCloser, error)) *Reader {
	f := &Reader{
		full: make(chan []byte, readAhead), empty: make(chan []byte, readAhead),
		closed: make(chan struct{}), finishing: make(chan struct{}), bytesLeft: finalBytes, waitLeft: finalWait,
	}
	for range readAhead {
		f.empty <- nil
	}
	go f.pump(open)
	return f
}

func (f *Reader) pump(open func() (io.ReadCloser, error)) {
	defer close(f.full)
	var r io.ReadCloser
	r, f.err = open()
	if f.err != nil {
		return
	}
	defer func() { _ = r.Close() }() // nothing was written through it
	widen(r)
	for f.err == nil {
		var chunk []byte
		select {
		case chunk = <-f.empty:
		case <-f.closed:
			return
		}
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

// Close ends the goroutine, as soon as that is not blocked in a read.
func (f *Reader) Close() error {
	close(f.closed)
	if f.OnClose != nil {
		f.OnClose()
	}
	return nil
}

func (f *Reader) Read(p []byte) (int, error) {
	for len(f.rest) == 0 {
		if f.chunk != nil {
			f.empty <- f.chunk
		}
		var err error
		f.chunk, err = f.next()
		if err != nil {
			return 0, err
		}
		if f.chunk == nil && f.midLine {
			f.midLine = false
			return 0, nil
		}
		f.rest = f.chunk
	}
	n := copy(p, f.rest)
	f.midLine, f.silence = f.rest[len(f.rest)-1] != '\n', 0
	f.rest = f.rest[n:]
	return n, nil
}

// next returns a chunk, or nil if a step has passed without one.
func (f *Reader) next() ([]byte, error) {
	select {
	case <-f.finishing:
		return f.nextOfLast()
	default:
	}
	var tick <-chan time.Time
	if len(f.full) == 0 && (f.midLine || f.OnWait != nil) {
		tick = time.After(Tick)
		defer f.waited(time.Now())
	}
	select {
	case chunk, ok := <-f.full:
		return f.received(chunk, ok)
	case <-f.finishing:
		return f.nextOfLast()
	case <-tick:
		return nil, nil
	}
}

// WaitFor goes on counting the silence, after the pipe has ended, until done is closed.
func (f *Reader) WaitFor(done <-chan struct{}) {
	for {
		start := time.Now()
		select {
		case <-done:
			return
		case <-time.After(Tick):
			f.waited(start)
		}
	}
}

func (f *Reader) waited(since time.Time) {
	step := min(time.Since(since), Tick)
	f.silence += step
	if f.OnWait != nil {
		f.OnWait(step, f.silence)
	}
}

func (f *Reader) nextOfLast() ([]byte, error) {
	if f.bytesLeft <= 0 || f.waitLeft <= 0 {
		return nil, io.EOF
	}
	defer func(start time.Time) { f.waitLeft -= min(time.Since(start), Tick) }(time.Now())
	select {
	case chunk, ok := <-f.full:
		f.bytesLeft -= len(chunk)
		return f.received(chunk, ok)
	case <-time.After(Tick):
		return nil, nil
	}
}

func (f *Reader) received(chunk []byte, ok bool) ([]byte, error) {
	if !ok {
		return nil, f.err
	}
	return chunk, nil
}
