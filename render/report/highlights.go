package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// This file picks out the calls that sum up a long run: the slowest, the repeated and the last.

// Slowest returns the calls that took longest. If most calls have no known duration, it leaves out calls
// of under a second, which are unlikely to be the run's real slowest.
func (r *run) Slowest() []*call {
	calls := slices.DeleteFunc(slices.Clone(r.Calls), func(c *call) bool { return !c.took.Known })
	least := time.Millisecond
	if len(calls) < len(r.Calls)/2 {
		least = time.Second
	}
	calls = slices.DeleteFunc(calls, func(c *call) bool { return c.took.Value < least })
	slices.SortStableFunc(calls, func(a, b *call) int { return cmp.Compare(b.took.Value, a.took.Value) })
	return calls[:min(len(calls), shortList)]
}

// Doing returns the call that an unfinished run was making when it stopped, or else the run's last call.
// It returns nil if the run finished or made no calls.
func (r *run) Doing() *call {
	if r.priced.Status != dedup.RunUnfinished || r.Calls == nil {
		return nil
	}
	for _, c := range slices.Backward(r.Calls) {
		if c.Problem == unfinished && c.source.Tool != wire.TodoTool {
			return c
		}
	}
	return r.Calls[len(r.Calls)-1]
}

// A repeat is a call that was made many times. The embedded call is the first occurrence.
type repeat struct {
	*call
	times, failures, denials int
}

// Count says how often the call was made.
func (r repeat) Count() string {
	text := display.Count(r.times, "time")
	if r.failures > 0 {
		text += ", " + display.Thousands(r.failures) + " failed"
	}
	if r.denials > 0 {
		text += ", " + display.Thousands(r.denials) + " denied"
	}
	return text
}

// Repeats returns the calls that were made at least five times, or that failed or were denied at least
// three times. Calls count as the same if they have the same tool and target.
func (r *run) Repeats() (repeats []repeat) {
	index := map[[2]string]int{}
	for _, c := range r.Calls {
		key := [2]string{c.source.Tool, c.source.Target}
		if _, seen := index[key]; !seen {
			index[key], repeats = len(repeats), append(repeats, repeat{call: c})
		}
		repeats[index[key]].times++
		switch c.Problem {
		case failed:
			repeats[index[key]].failures++
		case denied:
			repeats[index[key]].denials++
		}
	}
	repeats = slices.DeleteFunc(repeats, func(r repeat) bool {
		return r.times < 5 && r.failures+r.denials < 3 || r.Target == "" || r.source.Tool == wire.TodoTool
	})
	slices.SortStableFunc(repeats, func(a, b repeat) int { return cmp.Or(b.failures+b.denials-a.failures-a.denials, b.times-a.times) })
	return repeats[:min(len(repeats), 2*shortList)]
}

// Folded returns the run's steps, with consecutive similar calls grouped by foldRows.
func (r *run) Folded() []step { return foldRows(r.Steps) }

// Did returns the calls of the subagent that c started, with consecutive similar calls grouped by foldRows.
func (c *call) Did() []step {
	var steps []step
	for _, child := range c.Children {
		steps = append(steps, step{Call: child})
	}
	return foldRows(steps)
}

// foldRows replaces each sequence of three or more similar calls (see areAlike) by one step. The step's
// call is a group, which lists the calls in its Like field.
func foldRows(steps []step) (folded []step) {
	for len(steps) > 0 {
		row, targets := &call{}, map[string]bool{}
		for n := 0; n < len(steps) && areAlike(steps[0].Call, steps[n].Call); n++ {
			row.Like, targets[steps[n].Call.source.Target] = append(row.Like, steps[n].Call), true
		}
		if len(row.Like) < 3 {
			folded, steps = append(folded, steps[0]), steps[1:]
			continue
		}
		first := row.Like[0]
		row.Tool, row.Remark = first.Tool, display.Count(len(row.Like), "time")
		if len(targets) == 1 {
			row.Target = first.Target
		} else if first.source.Path == first.source.Target {
			row.Remark = display.Count(len(targets), "file")
		}
		folded, steps = append(folded, step{Call: row}), steps[len(row.Like):]
	}
	return folded
}

// areAlike reports whether two calls may be grouped. Both must have succeeded and used the same tool.
// Shell calls must also have the same command. Calls that start subagents are never grouped.
func areAlike(a, b *call) bool {
	return a != nil && b != nil && a.Problem+b.Problem == "" && a.Tool == b.Tool && a.source.Command == b.source.Command && a.Tool != wire.TaskTool
}

// TimeNote returns a note that says why there is no timeline, or how many calls the timeline lacks. The
// note also gives the time spent on requests to the model, if the agent reports it.
func (r *run) TimeNote() (note string) {
	switch untimed := len(r.Calls) - len(r.callSpans()); {
	case untimed == len(r.Calls) && untimed > 0:
		note = "There is no timeline, since the stream does not say when calls began and ended. "
	case untimed > 0:
		note = "The timeline lacks " + display.Count(untimed, "call") + " whose times the stream does not give. "
	}
	if model := r.priced.ModelTime; model.Value >= time.Millisecond {
		note += "By the agent’s own count, requests to the model took " + elapsed(model.Value) + " in all."
	}
	return strings.TrimSpace(note)
}
