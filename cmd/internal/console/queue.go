package console

import (
	"bytes"
	"sync"
)

// A queue holds what is written to either output, in order, while one of them is blocked.
type queue struct {
	mu          sync.Mutex
	changed     sync.Cond
	room        int // how many writes may wait; at 0 there is no queue
	isAbandoned bool
	writes      []queued // the first is under way
}

type queued struct {
	to   *Stream
	text []byte
}

// Queue has writes return at once, however slowly the outputs are read, while fewer than room
// of them are waiting. That lasts until Drain.
func (c *Console) Queue(room int) {
	q := &c.Stdout.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.room, q.changed.L = room, &q.mu
}

// Abandon has nothing wait for the queue any more. What finds no room in it is dropped.
func (c *Console) Abandon() {
	q := &c.Stdout.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.isAbandoned = true
	q.changed.Broadcast()
}

// Drain waits for what was queued, and has later writes block as usual. It returns the
// first error of a queued write to s.
func (s *Stream) Drain() error {
	q := &s.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.writes) > 0 && !q.isAbandoned {
		q.changed.Wait()
	}
	if len(q.writes) == 0 {
		q.room = 0
	}
	return s.queuedErr
}

// add reports whether it has taken the text, and the error of an earlier write.
func (q *queue) add(to *Stream, text []byte) (taken bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.room > 0 && len(q.writes) >= q.room {
		if q.isAbandoned {
			return true, nil
		}
		q.changed.Wait()
	}
	if q.room == 0 || to.queuedErr != nil {
		return to.queuedErr != nil, to.queuedErr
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
