package decode

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// parallel yields the same blocks as serial, decoded ahead by d.Workers goroutines. The worker
// that reads a block also decodes it, while the data is still in its core's cache. Blocks are
// queued in the order in which they were read.
func (d *Decoder) parallel(yield func(*block) bool) {
	f, size := newFramer(d.Inputs, d.Verbatim), d.Workers+2
	p := &pool{framer: f, free: make(chan *block, size), queue: make(chan *block, size), done: make(chan struct{})}
	f.lines.done, p.readsAreQuick = p.done, !slices.ContainsFunc(d.Inputs, Input.isSlowToRead)
	for range size {
		p.free <- d.newBlock()
	}
	defer close(p.free)
	defer close(p.done)
	for range d.Workers {
		go p.work()
	}
	for {
		if len(p.queue) == 0 {
			d.beforeWait()
		}
		b, ok := <-p.queue
		if !ok {
			return
		}
		<-b.ready
		if !yield(b) {
			return
		}
		p.free <- b
	}
}

type pool struct {
	free, queue   chan *block
	done          chan struct{} // closed when the caller's loop has ended
	readsAreQuick bool

	nextToRead, reading sync.Mutex
	framer              *framer // nil after the last block
}

func (p *pool) work() {
	for b := p.read(); b != nil; b = p.read() {
		b.start()
		b.ready <- struct{}{}
		// Let the caller's loop take the block while it is still in this core's cache.
		// Otherwise, with every core busy, the loop would not run until the queue was full,
		// and then all the workers would sleep.
		runtime.Gosched()
	}
}

// read fills and queues the next block. It returns nil when there is no more input, or the
// caller's loop has ended.
func (p *pool) read() *block {
	b := <-p.free
	p.lockReading()
	defer p.reading.Unlock()
	if p.framer == nil {
		return nil
	}
	select {
	case <-p.done:
	default:
		if p.framer.fill(&b.frame) {
			p.queue <- b
			return b
		}
	}
	p.framer.close()
	p.framer = nil
	close(p.queue)
	return nil
}

// lockReading locks p.reading. Reading a block of a plain file takes less time than waking a sleeping
// thread, so the worker whose turn is next spins for up to a millisecond before it blocks.
func (p *pool) lockReading() {
	p.nextToRead.Lock()
	defer p.nextToRead.Unlock()
	for start := time.Now(); p.readsAreQuick && time.Since(start) < time.Millisecond; runtime.Gosched() {
		if p.reading.TryLock() {
			return
		}
	}
	p.reading.Lock()
}

// isSlowToRead reports whether a read may have to wait for a writer, or to decompress.
func (in Input) isSlowToRead() bool { return !in.IsRegularFile || strings.HasSuffix(in.Name, ".gz") }
