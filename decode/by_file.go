package decode

import (
	"runtime"
	"strings"
	"sync"
)

// readsByFile reports whether the inputs are files that are better taken side by side than
// one after another: those that are mostly small, or gzipped.
func (d *Decoder) readsByFile() bool {
	const small = 4 << 20
	var size int64
	for _, in := range d.Inputs {
		switch {
		case !in.IsRegularFile || in.File == nil:
			return false
		case !strings.HasSuffix(in.Name, ".gz"):
			size += in.File.Size()
		}
	}
	return len(d.Inputs) > 1 && size < small*int64(len(d.Inputs))
}

// A lane is a worker that opens, unzips and decodes whole files. It has blocks of its own,
// so that one which is ahead cannot starve the one whose turn it is.
type lane struct {
	free, full chan *block
}

// byFile yields the same blocks as serial, from d.Workers lanes.
func (d *Decoder) byFile(yield func(*block) bool) {
	blocks := max(3, 8/d.Workers)
	turns, done := make(chan *lane, d.Workers*(blocks+1)), make(chan struct{})
	defer close(done)
	var claiming sync.Mutex
	next := 0
	// claim gives a lane the next input, and its place in the order.
	claim := func(l *lane, f *framer) bool {
		claiming.Lock()
		defer claiming.Unlock()
		if next == len(d.Inputs) {
			return false
		}
		f.inputs, f.opened = d.Inputs[next:next+1], next
		next++
		turns <- l // it has room, since every turn but a lane's last holds a block
		return true
	}
	for range d.Workers {
		l := &lane{make(chan *block, blocks), make(chan *block, blocks)}
		for range blocks {
			l.free <- d.newBlock()
		}
		go l.work(newFramer(d.Inputs, d.Verbatim), claim, done)
	}
	for range d.Inputs {
		l := <-turns
		for isLast := false; !isLast; {
			if len(l.full) == 0 {
				d.beforeWait()
			}
			b := <-l.full
			if isLast = b.last; !yield(b) || b.err != nil && isCutOff(b.err) {
				return
			}
			l.free <- b
		}
	}
}

func (l *lane) work(f *framer, claim func(*lane, *framer) bool, done <-chan struct{}) {
	defer f.close()
	f.lines.done = done
	for claim(l, f) {
		for len(f.inputs) > 0 {
			select {
			case b := <-l.free:
				f.fill(&b.frame)
				b.start()
				l.full <- b
				runtime.Gosched() // as in pool.work
			case <-done:
				return
			}
		}
	}
}
