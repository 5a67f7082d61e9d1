// Package pipe reads a pipe in a way that can be timed and interrupted, unlike a plain read.
// It also decompresses a gzipped stream as it arrives.
package pipe

import (
	"io"
	"sync"
	"time"
)

const (
	chunkSize = 128 << 10
	readAhead = 4 // chunks

	// finalBytes and finalWait limit the reading after Finish, in case another process goes on
	// writing or just keeps the pipe open. Everything written before Finish is either in a
	// chunk or in the pipe, which Linux lets grow to 1 MiB.
	finalBytes = 1<<20 + readAhead*chunkSize
	finalWait  = 500 * time.Millisecond

	// tick is the step in which waiting is measured. No step counts for more than tick, so
	// time that the process spends suspended is not mistaken for silence.
	tick = 50 * time.Millisecond
)

// A Reader reads a pipe on a goroutine of its own. If the writer pauses in
// mid-line, one Read returns 0 and no error.
type Reader struct {
	// OnWait, if set, is called by Read after each step of waiting. step is the length of that
	// step, and silence is the total wait since the last data. Time between reads, as when the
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

// New starts to read pipe, and closes it when the reading ends.
func New(pipe io.ReadCloser) *Reader {
	return Open(func() (io.ReadCloser, error) { return pipe, nil })
}

// Open is like New, for a pipe that is not open yet. It calls open on the Reader's goroutine,
// since opening a pipe can block too.
func Open(open func() (io.ReadCloser, error)) *Reader {
	r := &Reader{
		full: make(chan []byte, readAhead), empty: make(chan []byte, readAhead),
		closed: make(chan struct{}), finishing: make(chan struct{}), bytesLeft: finalBytes, waitLeft: finalWait,
	}
	for range readAhead {
		r.empty <- nil
	}
	go r.pump(open)
	return r
}

func (r *Reader) pump(open func() (io.ReadCloser, error)) {
	defer close(r.full)
	var src io.ReadCloser
	src, r.err = open()
	if r.err != nil {
		return
	}
	defer func() { _ = src.Close() }() // nothing was written through it
	enlargeBuffer(src)
	for r.err == nil {
		var chunk []byte
		select {
		case chunk = <-r.empty:
		case <-r.closed:
			return
		}
		if chunk == nil {
			chunk = make([]byte, chunkSize)
		}
		var n int
		n, r.err = src.Read(chunk[:chunkSize])
		r.full <- chunk[:n]
	}
}

// Finish makes Read return the data that has already arrived, and then io.EOF. None of that
// data is lost, however slowly Read is called. Finish may be called on any goroutine.
func (r *Reader) Finish() { r.finish.Do(func() { close(r.finishing) }) }

// Close ends the Reader's goroutine. If the goroutine is blocked in a read, it ends when that
// read returns.
func (r *Reader) Close() error {
	close(r.closed)
	if r.OnClose != nil {
		r.OnClose()
	}
	return nil
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		if r.chunk != nil {
			r.empty <- r.chunk
		}
		var err error
		r.chunk, err = r.next()
		if err != nil {
			return 0, err
		}
		if r.chunk == nil && r.midLine {
			r.midLine = false
			return 0, nil
		}
		r.rest = r.chunk
	}
	n := copy(p, r.rest)
	r.midLine, r.silence = r.rest[len(r.rest)-1] != '\n', 0
	r.rest = r.rest[n:]
	return n, nil
}

// next returns the next chunk, or nil if none arrived within one tick.
func (r *Reader) next() ([]byte, error) {
	select {
	case <-r.finishing:
		return r.nextAfterFinish()
	default:
	}
	var timeout <-chan time.Time
	if len(r.full) == 0 && (r.midLine || r.OnWait != nil) {
		timeout = time.After(tick)
		defer r.countWait(time.Now())
	}
	select {
	case chunk, ok := <-r.full:
		return r.received(chunk, ok)
	case <-r.finishing:
		return r.nextAfterFinish()
	case <-timeout:
		return nil, nil
	}
}

// WaitFor blocks until done is closed, and meanwhile goes on calling OnWait. It lets a timeout
// keep running after the pipe has ended.
func (r *Reader) WaitFor(done <-chan struct{}) {
	for {
		start := time.Now()
		select {
		case <-done:
			return
		case <-time.After(tick):
			r.countWait(start)
		}
	}
}

func (r *Reader) countWait(since time.Time) {
	step := min(time.Since(since), tick)
	r.silence += step
	if r.OnWait != nil {
		r.OnWait(step, r.silence)
	}
}

func (r *Reader) nextAfterFinish() ([]byte, error) {
	if r.bytesLeft <= 0 || r.waitLeft <= 0 {
		return nil, io.EOF
	}
	defer func(start time.Time) { r.waitLeft -= min(time.Since(start), tick) }(time.Now())
	select {
	case chunk, ok := <-r.full:
		r.bytesLeft -= len(chunk)
		return r.received(chunk, ok)
	case <-time.After(tick):
		return nil, nil
	}
}

func (r *Reader) received(chunk []byte, ok bool) ([]byte, error) {
	if !ok {
		return nil, r.err
	}
	return chunk, nil
}
