package mask

import (
	"slices"

	"github.com/cstream/cstream/dedup"
)

// A queue buffers the events of a saved log, in order, until their run has ended. By then the masker has
// learned all the secrets that the run reveals.
type queue struct {
	events   []queued // events[:first] have been taken
	first    int
	lastLine map[*dedup.Run]int // the line of each open run's latest event
	line     int                // the line of the latest event
}

type queued struct {
	dedup.Event
	run     *dedup.Run // a snapshot of Run if the event changed it, or else Run itself
	brief   dedup.Call // replaces Call if isBrief
	isBrief bool
}

// maxSilence is how many lines may pass without an event from a run before the run is presumed dead. The
// events of a dead run are released, so that they do not hold up the events of other runs.
const maxSilence = 10_000

// add buffers a copy of an event. If brief is set, the copy's call omits its arguments and result.
// Consecutive Text events of a run are merged.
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
		q.lastLine[ev.Run] = ev.Line
		if changesRun(ev.Kind) {
			snapshot := *ev.Run
			next.run = &snapshot
		}
	}
}

// take removes and returns the first event, which is valid until the next add. It returns nil if
// the queue is empty or the event must still wait.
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
