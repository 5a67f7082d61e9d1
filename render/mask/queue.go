package mask

import (
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// A queue holds a saved log's events, in order, until their run has named all its secrets.
type queue struct {
	events   []*queued
	lastLine map[*dedup.Run]int // of each open run
	line     int
}

type queued struct {
	dedup.Event
	run *dedup.Run // as it was then, if that matters
}

// maxSilence is how many lines of other runs show that one has died, so that it holds none up.
const maxSilence = 10_000

func (q *queue) add(ev *dedup.Event, brief bool) {
	if q.lastLine == nil {
		q.lastLine = map[*dedup.Run]int{}
	}
	q.line = ev.Line
	if n := len(q.events); n > 0 && ev.Kind == dedup.Text && !ev.Revised {
		if last := q.events[n-1]; last.Kind == dedup.Text && last.Run == ev.Run && last.OpenRuns == ev.OpenRuns {
			last.Text, q.lastLine[ev.Run] = append(last.Text, ev.Text...), ev.Line
			return
		}
	}
	next := &queued{*ev, ev.Run}
	if c := ev.Call; brief && c != nil && c.Status != dedup.CallFailed && c.Tool != wire.TodoTool {
		next.Call = c.Brief()
	} else {
		next.Event = *ev.Clone()
	}
	switch {
	case ev.Kind == dedup.RunEnded:
		delete(q.lastLine, ev.Run)
	case ev.Run != nil && (ev.Run.Status == "" || ev.Kind == dedup.Concluded):
		if q.lastLine[ev.Run] = ev.Line; changesRun(ev.Kind) {
			then := *ev.Run
			next.run = &then
		}
	}
	q.events = append(q.events, next)
}

// take returns the first event, or nil if that has to wait.
func (q *queue) take() *queued {
	if len(q.events) == 0 {
		return nil
	}
	first := q.events[0]
	if last, isOpen := q.lastLine[first.Run]; isOpen && q.line-last < maxSilence {
		return nil
	}
	q.events[0], q.events = nil, q.events[1:]
	return first
}
