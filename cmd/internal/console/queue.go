package console

import (
	"bytes"
	"sync"
)

// A queue holds what is written to either output, in order, while one of them is blocked.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	isOn    bool
	writes  []queued // the first is under way
}

type queued struct {
	to   *Stream
	text []byte
}

// Queue has writes return at once, however slowly the outputs are read, until Drain.
func (c *Console) Queue() {
	q := &c.Stdout.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.isOn, q.changed.L = true, &q.mu
}

// Drain waits for what was queued, and has later writes block as usual. It returns the
// first error of a queued write to s.
func (s *Stream) Drain() error {
	q := &s.screen.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.writes) > 0 {
		q.changed.Wait()
	}
	q.isOn = false
	return s.queuedErr
}

// add reports whether it has taken the text, and the error of an earlier write.
func (q *queue) add(to *Stream, text []byte) (taken bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.isOn || to.queuedErr != nil {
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
	}
	q.changed.Broadcast()
}
