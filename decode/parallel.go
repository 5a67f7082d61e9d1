package decode

import (
	"runtime"
	"sync"
)

// parallel yields the same blocks as serial, decoded ahead by d.Workers goroutines. The worker
// that reads a block also decodes it, while the data is still in its core's cache. Blocks are
// queued in the order in which they were read.
func (d *Decoder) parallel(yield func(*block) bool) {
	f, size := newFramer(d.Inputs, d.Verbatim), d.Workers+2
	p := &pool{framer: f, free: make(chan *block, size), queue: make(chan *block, size)}
	done := make(chan struct{})
	f.lines.done = done
	for range size {
		p.free <- d.newBlock()
	}
	defer func() { // unblock the workers, whichever channel they wait on
		close(p.free)
		close(done)
		for range p.free {
			continue // a worker would read more input into any block left here
		}
	}()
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
	free, queue chan *block

	reading sync.Mutex
	framer  *framer // nil after the last block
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
	p.reading.Lock()
	defer p.reading.Unlock()
	if p.framer == nil {
		return nil
	}
	b, ok := <-p.free
	if ok && p.framer.fill(&b.frame) {
		p.queue <- b
		return b
	}
	p.framer.close()
	p.framer = nil
	close(p.queue)
	return nil
}
