package render

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// An Activity knows what the agent is doing now, for a status line. The zero
// value is ready to use, and its methods may be called on different goroutines.
type Activity struct {
	mu      sync.Mutex
	state   string
	running []runningCall
}

type runningCall struct {
	call *dedup.Call // only to know it again
	name string
}

// Take applies an event.
func (a *Activity) Take(ev *dedup.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch ev.Kind {
	case dedup.Thinking:
		a.state = "thinking"
	case dedup.Text:
		a.state = "writing"
	case dedup.CallStarted:
		name := strings.TrimSpace(ev.Call.Tool + " " + ev.Call.Target)
		a.running = append(a.running, runningCall{ev.Call, clip(OneLine(name), logWidth)})
	case dedup.CallEnded:
		a.running = slices.DeleteFunc(a.running, func(r runningCall) bool { return r.call == ev.Call })
		a.state = "working"
	case dedup.Original:
		switch ev.Wire.Kind {
		case decode.Reconnecting:
			a.state = "reconnecting"
		case decode.Reconnected:
			a.state = "working"
		}
	default:
		a.state = "working"
	}
	if ev.OpenRuns == 0 {
		a.state, a.running = "", nil
	}
}

// String returns one printable line, or "" if no run is open.
func (a *Activity) String() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch len(a.running) {
	case 0:
		return a.state
	case 1:
		return a.running[0].name
	}
	return fmt.Sprintf("%d calls: %s", len(a.running), a.running[0].name)
}
