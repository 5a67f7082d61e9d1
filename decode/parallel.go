package decode

import (
	"runtime"
	"sync"
)

// parallel yields the same blocks as serial, decoded ahead by d.Workers
// goroutines. A worker reads a block and decodes it too, while it is still in
// that core's cache. Blocks queue in the order in which they were read.
func (d *Decoder) parallel(yield func(*block) bool) {
	f, size := newFramer(d.Inputs, d.Verbatim), d.Workers+2
	p := &pool{framer: f, free: make(chan *block, size), queue: make(chan *block, size)}
	done := make(chan struct{})
	f.lines.done = done
	for range size {
		p.free <- d.newBlock()
	}
	defer func() { // let the workers go, whatever they wait for
		close(p.free)
		close(done)
		for range p.free {
			continue // each block left here would be one more read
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
		// With every core busy, the loop would not run until the queue was full, and
		// the workers would then all sleep. This way it takes the block while that is
		// still in this core's cache.
		runtime.Gosched()
	}
}

// read fills and queues the next block. It returns nil when there is no more
// input, or nobody to take it.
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
