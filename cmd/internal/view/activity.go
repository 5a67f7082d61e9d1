package view

import (
	"container/list"
	"fmt"
	"strings"
	"sync"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// An activity tracks what the agent is doing now, for the status line. String may be called on any
// goroutine.
type activity struct {
	mu       sync.Mutex
	state    string
	running  list.List // the names of the open calls, oldest first
	elements map[callID]*list.Element
}

// maxName limits the length of a call's name. It is wider than any terminal.
const maxName = 300

type callID struct {
	run    *dedup.Run
	number int
}

func (a *activity) update(ev *dedup.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch ev.Kind {
	case dedup.Thinking:
		a.state = "thinking"
	case dedup.Text:
		a.state = "writing"
	case dedup.Notice:
		a.state = display.OneLine(ev.Note)
	case dedup.CallStarted:
		if ev.Call.Tool != wire.TodoTool { // a to-do list may stay open for a whole run
			name := strings.TrimSpace(ev.Call.Tool + " " + ev.Call.Target)
			a.elements[callID{ev.Run, ev.Call.Number}] = a.running.PushBack(display.Clip(display.OneLine(name), maxName))
		}
	case dedup.CallEnded:
		id := callID{ev.Run, ev.Call.Number}
		if element := a.elements[id]; element != nil {
			a.running.Remove(element)
			delete(a.elements, id)
		}
		a.state = "working"
	case dedup.Original, dedup.NonJSONLine, dedup.Untyped:
	default:
		a.state = "working"
	}
	if ev.OpenRuns == 0 {
		a.state = ""
	}
}

// String returns one printable line, or "" if no run is open.
func (a *activity) String() string {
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
