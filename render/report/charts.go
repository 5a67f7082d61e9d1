package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// A lane is one row of a chart.
type lane struct {
	Name, Total string
	Bars        []bar
	Rows        int
}

// A bar is one box in a lane. Left and Width are percentages of the lane's width.
type bar struct {
	Left, Width float64
	Call        *call // nil unless the bar shows a call
	Row         int   // overlapping calls go in separate rows
}

// A timeline shows when the model worked, and when each tool did.
type timeline struct {
	Lanes                     []lane
	Length, Half, Model, Tool string
	Partial                   bool // the run took longer than its timestamps show
}

// A span is a stretch of time, counted from the first timestamp of its run.
type span struct {
	start, end time.Duration
	call       *call
}

const maxToolLanes = 6

// Timeline returns the run's timeline, or nil if the stream does not say how long calls ran. All
// the time in which no call ran counts as the model's. An unfinished call lasts to the end of the
// run.
func (r *run) Timeline() *timeline {
	spans := r.callSpans()
	length := r.priced.LastAt.Sub(r.priced.StartedAt)
	for _, s := range spans {
		length = max(length, s.end)
	}
	if sum(spans) <= 0 {
		return nil
	}
	idle := gaps(spans, length)
	t := &timeline{
		Lanes:   []lane{newLane("model", idle, sum(idle), length)},
		Length:  elapsed(length),
		Half:    elapsed(length / 2),
		Model:   elapsed(sum(idle)),
		Tool:    elapsed(length - sum(idle)),
		Partial: r.priced.Elapsed().Value > length+length/10,
	}
	t.Lanes = append(t.Lanes, toolLanes(spans, length)...)
	return t
}

// toolLanes gives each of the busiest tools a lane. The other tools share the last lane.
func toolLanes(spans []span, length time.Duration) (lanes []lane) {
	took := map[string]time.Duration{}
	for _, s := range spans {
		took[s.call.Tool] += s.end - s.start
	}
	tools := slices.SortedFunc(maps.Keys(took), func(a, b string) int {
		return cmp.Or(cmp.Compare(took[b], took[a]), cmp.Compare(a, b))
	})
	if len(tools) > maxToolLanes {
		tools = append(tools[:maxToolLanes-1], "other tools")
	}
	byLane := make([][]span, len(tools))
	for _, s := range spans {
		i := slices.Index(tools, s.call.Tool)
		if i < 0 {
			i = len(tools) - 1
		}
		byLane[i] = append(byLane[i], s)
	}
	for i, tool := range tools {
		busy := length - sum(gaps(byLane[i], length)) // calls may overlap
		lanes = append(lanes, newLane(tool, byLane[i], busy, length))
	}
	return lanes
}

// callSpans returns the calls whose times are known, in the order they began.
func (r *run) callSpans() (spans []span) {
	first := r.priced.StartedAt
	for _, c := range r.Calls {
		if began := c.source.StartedAt; !first.IsZero() && !began.IsZero() && c.took.Known {
			start := max(began.Sub(first), 0) // a tool's clock may be behind the stream's
			spans = append(spans, span{start, max(began.Add(c.took.Value).Sub(first), start), c})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

// gaps returns the time up to length that none of the sorted spans covers.
func gaps(spans []span, length time.Duration) (free []span) {
	var covered time.Duration
	for _, s := range spans {
		if s.start > covered {
			free = append(free, span{start: covered, end: s.start})
		}
		covered = max(covered, s.end)
	}
	if covered < length {
		free = append(free, span{start: covered, end: length})
	}
	return free
}

func sum(spans []span) (total time.Duration) {
	for _, s := range spans {
		total += s.end - s.start
	}
	return total
}

func elapsed(d time.Duration) string { return display.Milliseconds(d.Milliseconds()) }

func newLane(name string, spans []span, total, length time.Duration) lane {
	const maxRows = 6
	l := lane{Name: name, Total: elapsed(total), Rows: 1}
	var ends [maxRows]time.Duration // when each row's last bar ends
	for _, s := range spans {
		row := slices.IndexFunc(ends[:], func(end time.Duration) bool { return end <= s.start })
		if row < 0 {
			row = slices.Index(ends[:], slices.Min(ends[:]))
		}
		ends[row], l.Rows = max(ends[row], s.end), max(l.Rows, row+1)
		l.Bars = append(l.Bars, bar{100 * float64(s.start) / float64(length), 100 * float64(s.end-s.start) / float64(length), s.call, row})
	}
	return l
}

// tokensByDay returns a lane for each day that has tokens, and an empty lane for each gap between
// such days. It also counts the runs that have tokens and no date.
func tokensByDay(runs []usage.PricedRun, zone *time.Location) (lanes []lane, undated int) {
	byDay, busiest := map[time.Time]int64{}, int64(0)
	for _, r := range runs {
		switch year, month, date := r.StartedAt.In(cmp.Or(zone, time.UTC)).Date(); {
		case r.Tokens == nil || r.Tokens.Total() == 0:
		case r.StartedAt.IsZero():
			undated++
		default:
			day := time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
			byDay[day] = min(byDay[day]+r.Tokens.Total(), wire.MaxCounter)
			busiest = max(busiest, byDay[day])
		}
	}
	var last time.Time
	for _, day := range slices.SortedFunc(maps.Keys(byDay), time.Time.Compare) {
		if gap := int((day.Unix()-last.Unix())/(24*60*60)) - 1; lanes != nil && gap > 0 {
			lanes = append(lanes, lane{Name: "⋮", Total: "none for " + display.Count(gap, "day")})
		}
		lanes, last = append(lanes, lane{day.Format(time.DateOnly), display.Thousands(byDay[day]), []bar{{Width: 100 * float64(byDay[day]) / float64(busiest)}}, 1}), day
	}
	return lanes, undated
}
