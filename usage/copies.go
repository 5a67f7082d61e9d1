package usage

import (
	"hash/maphash"
	"time"

	"github.com/cstream/cstream/dedup"
)

// copies remembers runs by hashes, so that it knows them and their parts again.
type copies struct {
	seed    maphash.Seed
	counted map[uint64]struct{}
	// finished maps the marks of runs that have a result to their input, or to 0
	// if several inputs have that mark.
	finished map[uint64]int32
	longest  map[uint64]extent // of the runs that have none, by their marks
}

type extent struct {
	span          time.Duration
	events, input int
}

// A mark is something that a part of a run's log shares with the whole.
type mark struct {
	session, process, model, prompt string
	first, last                     int64
	tokens                          [4]int64
}

func mayBePart(r *dedup.Run) bool {
	return !r.HasInit || r.Status == dedup.RunUnfinished && hasIdentity(r)
}

func hasIdentity(r *dedup.Run) bool { return r.Agent.HasRunIdentity || r.Record != nil }

// startMark is the most that a run shows of how it began.
func startMark(r *dedup.Run) mark {
	if r.Record != nil {
		return mark{session: r.SessionID, process: r.Record.Process, first: r.Record.StartedAt.UnixMilli()}
	}
	if r.StartedAt.IsZero() {
		return mark{session: r.SessionID, model: r.Model, prompt: r.Prompt}
	}
	return mark{session: r.SessionID, first: r.StartedAt.UnixMilli()}
}

func endMark(r *dedup.Run) mark { return mark{session: r.SessionID, last: r.LastAt.UnixMilli()} }

// totalMark is for an agent whose lines, but for the first, name no session.
func totalMark(r *dedup.Run) mark {
	t := r.Usage.Reported
	return mark{tokens: [4]int64{t.Input, t.Output, t.CacheRead, t.CacheWrite}}
}

func extentOf(r *dedup.Run) extent {
	return extent{r.LastAt.Sub(r.StartedAt), r.Events, r.Input.Number}
}

func (e extent) exceeds(other extent) bool {
	return e.span > other.span || e.span == other.span && e.events > other.events
}

func (c *copies) hash(m mark) uint64 { return maphash.Comparable(c.seed, m) }

// note remembers a run that a part in another input could be from.
func (c *copies) note(r *dedup.Run) {
	input := r.Input.Number
	if c.counted == nil {
		*c = copies{maphash.MakeSeed(), map[uint64]struct{}{}, map[uint64]int32{}, map[uint64]extent{}}
	}
	if isOnlyInput := input == 1 && !r.Input.HasNext; isOnlyInput || !r.HasInit {
		return
	}
	if r.Agent.OneAtATime && r.Usage.Reported.Total() > 0 {
		c.noteFinished(totalMark(r), input)
	}
	if !hasIdentity(r) {
		return
	}
	if r.Status != dedup.RunUnfinished {
		bare := mark{session: r.SessionID, model: r.Model}
		for _, m := range []mark{bare, {session: r.SessionID, model: r.Model, prompt: r.Prompt}, startMark(r)} {
			c.noteFinished(m, input)
		}
		return
	}
	if r.StartedAt.IsZero() {
		return // two dead runs of one session may begin alike
	}
	for _, m := range []mark{startMark(r), endMark(r)} {
		if key, e := c.hash(m), extentOf(r); e.exceeds(c.longest[key]) {
			c.longest[key] = e
		}
	}
}

func (c *copies) noteFinished(m mark, input int) {
	key, where := c.hash(m), int32(input)
	if other, seen := c.finished[key]; seen && other != where {
		where = 0
	}
	c.finished[key] = where
}

func (c *copies) finishedElsewhere(key uint64, input int) bool {
	where, seen := c.finished[key]
	return seen && int(where) != input
}

// isCopy reports whether a run is counted already, or is a part of another. If
// not, it is counted from now on.
func (c *copies) isCopy(r *dedup.Run) bool {
	if c.isPart(r) {
		return true
	}
	key := maphash.Comparable(c.seed, identify(r))
	if r.Record != nil { // its record tells it apart, but a part of its log may lack that
		c.counted[key] = struct{}{}
		key = maphash.Comparable(c.seed, recordedIdentity{startMark(r), r.Status, r.RequestID, r.Events})
	}
	_, seen := c.counted[key]
	c.counted[key] = struct{}{}
	return seen
}

// isPart judges a run that has no result, or no id. Any other last part is known by those.
func (c *copies) isPart(r *dedup.Run) bool {
	input := r.Input.Number
	if r.Agent.OneAtATime && !r.HasInit && c.finishedElsewhere(c.hash(totalMark(r)), input) {
		return true
	}
	if r.Status != dedup.RunUnfinished || r.HasInit && r.ErrorFromLog {
		return false
	}
	key := c.hash(startMark(r))
	if !r.HasInit {
		key = c.hash(endMark(r))
	}
	if c.finishedElsewhere(key, input) {
		return true
	}
	longest, seen := c.longest[key]
	return seen && longest.input != input && longest.exceeds(extentOf(r))
}

// identity is what two copies of a run share and two runs do not.
type identity struct {
	session, request, model, prompt, reason string
	status                                  dedup.RunStatus
	numbers                                 [5]int64
}

// recordedIdentity is the identity of a run that cstream started and recorded.
type recordedIdentity struct {
	start   mark
	status  dedup.RunStatus
	request string
	events  int
}

func identify(r *dedup.Run) identity {
	id := identity{session: r.SessionID, request: r.RequestID, status: r.Status}
	t := r.Usage.Reported
	if r.Status != dedup.RunUnfinished && (r.RequestID != "" || r.Duration.Known || t.Total() > 0) {
		id.numbers = [5]int64{int64(r.Duration.Value), t.Input, t.Output, t.CacheRead, t.CacheWrite}
		return id
	}
	// With no such result, the run's times tell it apart, or failing those its place.
	id.model, id.prompt, id.reason = r.Model, r.Prompt, r.Error
	id.numbers = [5]int64{r.StartedAt.UnixMilli(), r.LastAt.UnixMilli(), int64(r.Events)}
	if r.StartedAt.IsZero() || r.Agent.OneAtATime {
		id.numbers[3], id.numbers[4] = int64(r.Line), int64(r.Bytes)
	}
	return id
}
