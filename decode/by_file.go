package decode

import (
	"runtime"
	"sync"
)

// readsByFile reports whether it is faster to decode several inputs at once than to split each
// input among the workers. That is the case if the inputs are regular files, and are gzipped
// or small on average.
func (d *Decoder) readsByFile() bool {
	const small = 256 << 10
	var size int64
	for _, in := range d.Inputs {
		switch {
		case !in.IsRegularFile || in.File == nil:
			return false
		case !in.isSlowToRead():
			size += in.File.Size()
		}
	}
	return len(d.Inputs) > 1 && size < small*int64(len(d.Inputs))
}

// A fileWorker opens, unzips and decodes whole files. Each worker has its own blocks, so a
// worker that is ahead cannot starve the worker whose file is being delivered.
type fileWorker struct {
	free, full chan *block
}

// byFile yields the same blocks as serial, but decodes d.Workers files at a time.
func (d *Decoder) byFile(yield func(*block) bool) {
	const blocks = 3 // for each worker; more would take memory and gain little
	order, done := make(chan *fileWorker, d.Workers*(blocks+1)), make(chan struct{})
	defer close(done)
	var claiming sync.Mutex
	next := 0
	// claim gives a worker the next input, and queues the worker so that files are delivered
	// in input order.
	claim := func(w *fileWorker, f *framer) bool {
		claiming.Lock()
		defer claiming.Unlock()
		if next == len(d.Inputs) {
			return false
		}
		f.inputs, f.opened = d.Inputs[next:next+1], next
		next++
		order <- w // never blocks: each queued file, except a worker's latest, holds one of that worker's blocks
		return true
	}
	for range d.Workers {
		w := &fileWorker{make(chan *block, blocks), make(chan *block, blocks)}
		for range blocks {
			w.free <- d.newBlock()
		}
		go w.work(newFramer(d.Inputs, d.Verbatim), claim, done)
	}
	for range d.Inputs {
		w := <-order
		for isLast := false; !isLast; {
			if len(w.full) == 0 {
				d.beforeWait()
			}
			b := <-w.full
			if isLast = b.last; !yield(b) || b.err != nil && isCutOff(b.err) {
				return
			}
			w.free <- b
		}
	}
}

func (w *fileWorker) work(f *framer, claim func(*fileWorker, *framer) bool, done <-chan struct{}) {
	defer f.close()
	f.lines.done = done
	for claim(w, f) {
		for len(f.inputs) > 0 {
			select {
			case b := <-w.free:
				f.fill(&b.frame)
				b.start()
				w.full <- b
				runtime.Gosched() // as in pool.work
			case <-done:
				return
			}
		}
	}
}
