package console

import (
	"bytes"
	"sync"
)

// A queue holds what is written to either output, in order, while one of them is blocked.
type queue struct {
	mu          sync.Mutex
	changed     sync.Cond
	capacity    int // how many writes may wait; 0 turns the queue off
	isAbandoned bool
	writes      []queued // writes[0] is being written
}

type queued struct {
	to   *Stream
	text []byte
}

// Queue makes writes return at once, however slowly the outputs are read, as long as fewer than
// capacity writes are waiting. It stays in effect until Drain.
func (c *Console) Queue(capacity int) {
	q := &c.Stdout.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.capacity, q.changed.L = capacity, &q.mu
}

// Abandon stops Write and Drain from waiting for the queue. A write that finds the queue full is
// then dropped.
func (c *Console) Abandon() {
	q := &c.Stdout.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.isAbandoned = true
	q.changed.Broadcast()
}

// Drain waits until the queue is empty, and makes later writes block as usual. It returns the first
// error of a queued write to s.
func (s *Stream) Drain() error {
	q := &s.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.writes) > 0 && !q.isAbandoned {
		q.changed.Wait()
	}
	if len(q.writes) == 0 {
		q.capacity = 0
	}
	return s.queuedErr
}

// add reports whether the queue has taken the text. If the queue is off, the caller must write the
// text itself. If an earlier queued write to the same stream failed, add returns that error.
func (q *queue) add(to *Stream, text []byte) (taken bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.capacity > 0 && len(q.writes) >= q.capacity {
		if q.isAbandoned {
			return true, nil
		}
		q.changed.Wait()
	}
	if q.capacity == 0 || to.queuedErr != nil {
		return false, to.queuedErr
	}
	q.writes = append(q.writes, queued{to, bytes.Clone(text)})
	if len(q.writes) == 1 {
		go q.run()
	}
	return true, nil
}

func (q *queue) run() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ; len(q.writes) > 0; q.writes = q.writes[1:] {
		if next := q.writes[0]; next.to.queuedErr == nil {
			q.mu.Unlock()
			_, err := next.to.write(next.text)
			q.mu.Lock()
			next.to.queuedErr = err
		}
		q.writes[0].text = nil
		q.changed.Broadcast()
	}
}
