package render

import (
	"container/list"
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/style"
)

// An Activity knows what the agent is doing now, for a status line. The zero
// value is ready to use, and String may be called on any goroutine.
type Activity struct {
	mu      sync.Mutex
	state   string
	running list.List // of the calls' names, oldest first
	places  map[callID]*list.Element
}

// A callID names a call across the copies that stages make of it.
type callID struct {
	run    *dedup.Run
	number int
}

// Follow passes events on, and takes note of each.
func (a *Activity) Follow(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		a.places = map[callID]*list.Element{}
		for ev := range events {
			a.take(ev)
			if !yield(ev) {
				return
			}
		}
	}
}

func (a *Activity) take(ev *dedup.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch ev.Kind {
	case dedup.Thinking:
		a.state = "thinking"
	case dedup.Text:
		a.state = "writing"
	case dedup.Notice:
		a.state = escape.OneLine(ev.Note)
	case dedup.CallStarted:
		if !isTodoList(ev.Call) {
			name := strings.TrimSpace(ev.Call.Tool + " " + ev.Call.Target)
			a.places[callID{ev.Run, ev.Call.Number}] = a.running.PushBack(style.Clip(escape.OneLine(name), logWidth))
		}
	case dedup.CallEnded:
		id := callID{ev.Run, ev.Call.Number}
		if place := a.places[id]; place != nil {
			a.running.Remove(place)
			delete(a.places, id)
		}
		a.state = "working"
	case dedup.Original, dedup.Prose, dedup.Untyped:
	default:
		a.state = "working"
	}
	if ev.OpenRuns == 0 {
		a.state = ""
	}
}

// String returns one printable line, or "" if no run is open.
func (a *Activity) String() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch a.running.Len() {
	case 0:
		return a.state
	case 1:
		return fmt.Sprint(a.running.Front().Value)
	}
	return fmt.Sprintf("%d calls: %s", a.running.Len(), a.running.Front().Value)
}
