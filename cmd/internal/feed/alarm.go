package feed

import (
	"sync"
	"time"
)

// An Alarm goes off when one Read has waited too long. Time between reads, as
// when the output is blocked, does not count.
type Alarm struct {
	mu    sync.Mutex
	limit time.Duration
	ring  func()
	since time.Time // when the wait began, or zero
	timer *time.Timer
}

// OnSilence has ring called after limit, counted from the start of the present
// wait if there is one. It replaces the earlier setting; nil turns that off.
func (a *Alarm) OnSilence(limit time.Duration, ring func()) {
	a.change(func() { a.limit, a.ring = limit, ring })
}

func (a *Alarm) startWaiting() { a.change(func() { a.since = time.Now() }) }
func (a *Alarm) stopWaiting()  { a.change(func() { a.since = time.Time{} }) }

func (a *Alarm) change(apply func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if apply(); a.timer != nil {
		a.timer.Stop()
	}
	if a.ring != nil && !a.since.IsZero() {
		a.timer = time.AfterFunc(a.limit-time.Since(a.since), a.ring)
	}
}
