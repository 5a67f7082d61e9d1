package mask

import (
	"slices"

	"github.com/cstream/cstream/dedup"
)

// A queue holds a saved log's events, in order, until their run has named all its secrets.
type queue struct {
	events   []queued // those before first have been taken
	first    int
	lastLine map[*dedup.Run]int // of each open run
	line     int
}

type queued struct {
	dedup.Event
	run     *dedup.Run // as it was then, if that matters
	brief   dedup.Call // stands for the Call if isBrief
	isBrief bool
}

// maxSilence is how many lines of other runs show that one has died, so that it holds none up.
const maxSilence = 10_000

// add keeps a copy of an event, which if brief is that of a call without its arguments and result.
func (q *queue) add(ev *dedup.Event, brief bool) {
	if q.lastLine == nil {
		q.lastLine = map[*dedup.Run]int{}
	}
	q.line = ev.Line
	if n := len(q.events); n > q.first && ev.Kind == dedup.Text && !ev.Revised {
		if last := &q.events[n-1]; last.Kind == dedup.Text && last.Run == ev.Run && last.OpenRuns == ev.OpenRuns {
			last.Text, q.lastLine[ev.Run] = append(last.Text, ev.Text...), ev.Line
			return
		}
	}
	if q.first > len(q.events)/2 {
		q.events, q.first = slices.Delete(q.events, 0, q.first), 0
	}
	q.events = append(q.events, queued{Event: *ev, run: ev.Run})
	next := &q.events[len(q.events)-1]
	if brief {
		next.brief, next.isBrief = *ev.Call.Brief(), true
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
}

// take returns the first event, on loan until the next add, or nil if it has to wait.
func (q *queue) take() *queued {
	if q.first == len(q.events) {
		return nil
	}
	first := &q.events[q.first]
	if last, isOpen := q.lastLine[first.Run]; isOpen && q.line-last < maxSilence {
		return nil
	}
	if first.isBrief {
		first.Call = &first.brief
	}
	q.first++
	return first
}
