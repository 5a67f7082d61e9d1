package decode

import (
	"errors"

	"github.com/cstream/cstream/decode/internal/agents"
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// A joiner takes blocks in input order and yields their events. It does the work that needs
// state from earlier blocks: numbering lines, running the dialects' trackers and skipping
// foreign streams.
type joiner struct {
	verbatim bool
	yield    func(*Event, error) bool
	trackers []tracker
	input    inputState
}

type tracker struct {
	agent *wire.Agent
	dialect.Tracker
}

func newTrackers() (trackers []tracker) {
	for _, entry := range agents.All {
		if d, isTracked := entry.Dialect.(dialect.Tracked); isTracked {
			trackers = append(trackers, tracker{entry.Agent, d.NewTracker()})
		}
	}
	return trackers
}

type inputState struct {
	lines                      int
	hasEvents, refused, warned bool
}

// deliver yields all the events and errors of a block, and reports whether the loop goes on.
func (j *joiner) deliver(b *block) bool {
	in := &j.input
	if b.tooLong && !j.deliverFault(b, fault{line: 1, err: ErrTooLong}) {
		return false
	}
	for ; ; b.nextBatch() {
		if !j.deliverBatch(b) {
			return false
		}
		if b.done() {
			break
		}
	}
	in.lines += b.newlines()
	return !b.last || j.end(b)
}

func (j *joiner) deliverBatch(b *block) bool {
	faults := b.faults
	for i := 0; ; i++ {
		for ; len(faults) > 0 && faults[0].before == i; faults = faults[1:] {
			if !j.deliverFault(b, faults[0]) {
				return false
			}
		}
		if i == len(b.Events) {
			return true
		}
		ev := &b.Events[i]
		if j.input.refused && ev.Kind != wire.Init {
			continue
		}
		j.input.refused = false
		ev.Input, ev.Line = b.input, j.input.lines+ev.Line
		if ev.Kind != wire.NonJSONLine && ev.Kind != wire.Untyped {
			j.input.hasEvents = j.input.hasEvents || !ev.Kind.IsOwn() || !b.input.IsRecording
			j.track(ev)
		}
		if !j.yield(ev, nil) {
			return false
		}
	}
}

func (j *joiner) deliverFault(b *block, f fault) bool {
	in, notUTF8 := &j.input, errors.Is(f.err, ErrNotUTF8)
	if in.refused || notUTF8 && in.warned {
		return true
	}
	in.warned = in.warned || notUTF8
	in.refused = errors.As(f.err, new(*wire.ForeignError))
	return j.yield(nil, &LineError{b.input.Name, in.lines + f.line, f.err})
}

// track passes an event to the tracker of its agent. An event that has no agent goes to every
// tracker.
func (j *joiner) track(ev *Event) {
	for _, t := range j.trackers {
		if ev.Agent == nil || ev.Agent == t.agent {
			t.Track(ev)
		}
	}
}

func (j *joiner) end(b *block) bool {
	end := Event{Kind: wire.EndOfInput, Input: b.input, Line: j.input.lines, Detail: new(wire.Detail)}
	err := b.err
	var abort *Abort
	if errors.As(err, &abort) {
		end.Text, err = []byte(abort.Reason), nil
		if abort.Cause != nil {
			err = abort
		}
	}
	if err == nil && !j.input.hasEvents && !j.input.refused && !j.verbatim {
		err = ErrNoEvents
	}
	j.input = inputState{}
	j.track(&end)
	if err != nil && !j.yield(nil, &InputError{b.input.Name, err}) {
		return false
	}
	return j.yield(&end, nil)
}
