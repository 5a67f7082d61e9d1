package records

import (
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/usage"
)

// Sums are the fields of a group of runs, after its keys.
var Sums = fields.Table[*usage.Sums]{
	fields.Int("runs", func(s *usage.Sums) int { return s.Runs }),
	fields.Int("runs_without_usage", func(s *usage.Sums) int { return s.RunsWithoutUsage }),
	fields.Int("runs_without_price", func(s *usage.Sums) int { return s.RunsWithoutPrice }),
	sum("duration_ms", func(s *usage.Sums) *big.Int { return s.Duration }),
	sum("tool_calls", func(s *usage.Sums) *big.Int { return s.Calls }),
	sum("input_tokens", func(s *usage.Sums) *big.Int { return s.Input }),
	sum("output_tokens", func(s *usage.Sums) *big.Int { return s.Output }),
	sum("cache_read_tokens", func(s *usage.Sums) *big.Int { return s.CacheRead }),
	sum("cache_write_tokens", func(s *usage.Sums) *big.Int { return s.CacheWrite }),
	sum("cached_tokens", func(s *usage.Sums) *big.Int { return s.Cached }),
	sum("reasoning_tokens", func(s *usage.Sums) *big.Int { return s.Reasoning }),
	sum("total_tokens", func(s *usage.Sums) *big.Int { return s.Total }),
	fields.New("cost_usd", fields.DollarsKind, func(s *usage.Sums) fields.Value { return fields.ExactValue(s.Cost.Exact()) }).Titled("Cost"),
	fields.Int("runs_at_list_price", func(s *usage.Sums) int { return s.RunsAtListPrice }),
	fields.Int("runs_with_partial_usage", func(s *usage.Sums) int { return s.RunsWithPartialUsage }),
	sum("wall_ms", func(s *usage.Sums) *big.Int { return s.Wall }),
}

// SumsForPeople are Sums as a table shows them.
var SumsForPeople = forPeople(Sums, sum("duration_ms", func(s *usage.Sums) *big.Int { return s.Time }),
	func(s *usage.Sums) (isEstimate, isLowerBound bool) { return s.IsEstimate, s.IsLowerBound })

// RunsForPeople are Runs as a table shows them.
var RunsForPeople = forPeople(Runs, fields.Duration("duration_ms", func(r run) (time.Duration, bool) { return r.Elapsed().Get() }).Titled("Time"),
	func(r run) (isEstimate, isLowerBound bool) { return r.Basis == usage.FromList, r.IsPartial() })

// forPeople returns a copy of the table all, in which took replaces the field of the same name. In the
// copy, tokens and costs are marked if doubts says that they are estimates or lower bounds.
func forPeople[T any](all fields.Table[T], took fields.Field[T], doubts func(T) (isEstimate, isLowerBound bool)) fields.Table[T] {
	all = slices.Clone(all)
	for i, f := range all {
		if isCost := f.Kind == fields.DollarsKind; isCost || strings.HasSuffix(f.Name, "_tokens") {
			all[i] = f.Marked(func(item T) string {
				isEstimate, isLowerBound := doubts(item)
				return display.Doubts(isEstimate && isCost, isLowerBound, "≥")
			})
		} else if f.Name == took.Name {
			all[i] = took
		}
	}
	return all
}

// sum returns the field for a group's sum of the named run field. It has the same title and kind as
// the run field.
func sum(name string, get func(*usage.Sums) *big.Int) fields.Field[*usage.Sums] {
	of := Runs.Pick(name)[0]
	return fields.New(name, of.Kind, func(s *usage.Sums) fields.Value {
		if n := get(s); n != nil {
			return fields.ExactValue(new(big.Rat).SetInt(n))
		}
		return fields.Value{}
	}).Titled(of.Title)
}

// Periods are the keys that group runs by their first timestamp. A week is named by the date of its
// Monday.
var Periods = []string{"day", "week", "month"}

// RunKeyNames lists what `usage --by` accepts: a period, an alias such as project, or a scalar
// field that is not summed.
func RunKeyNames() []string {
	return slices.Concat(Periods, []string{"project", "session"}, Runs.Scalars().Without(Sums.Names()...).Names())
}

// RunKeys returns the fields for names taken from RunKeyNames, without duplicates. Dates are in
// zone.
func RunKeys(names []string, zone *time.Location) (keys fields.Table[run]) {
	for _, name := range names {
		var key fields.Field[run]
		switch {
		case slices.Contains(Periods, name):
			key = fields.String(name, fields.WordKind, func(r run) string { return periodOf(name, r.StartedAt.In(zone)) })
		case name == "project":
			key = Runs.Pick("cwd")[0].Titled("Project")
		case name == "repo":
			key = fields.String(name, fields.NameKind, repoOrFolder)
		case name == "session":
			key = Runs.Pick("session_id")[0]
		default:
			key = Runs.Pick(name)[0]
		}
		if !keys.Has(key.Name) {
			keys = append(keys, key)
		}
	}
	return keys
}

// repoOrFolder returns the run's repository, or the name of its folder if none was recorded.
func repoOrFolder(r run) string {
	if r.Record != nil && r.Record.Repo != "" {
		return r.Record.Repo
	}
	return runpath.Base(r.Cwd)
}

func periodOf(period string, at time.Time) string {
	switch {
	case at.IsZero():
		return ""
	case period == "month":
		return at.Format("2006-01")
	case period == "week":
		sinceMonday := (int(at.Weekday()) + 6) % 7
		at = time.Date(at.Year(), at.Month(), at.Day()-sinceMonday, 0, 0, 0, 0, time.UTC)
	}
	return at.Format(time.DateOnly)
}

// CallTotals add up some calls.
type CallTotals struct {
	calls, failed, denied, runs int
	lastRun                     string
	duration                    wire.Maybe[time.Duration]
}

// Add adds a call. The calls of one run must be added consecutively, or the run is counted again.
func (t *CallTotals) Add(c *dedup.Call) {
	t.calls++
	switch c.Status {
	case dedup.CallFailed:
		t.failed++
	case dedup.CallDenied:
		t.denied++
	}
	if c.RunID != t.lastRun {
		t.runs, t.lastRun = t.runs+1, c.RunID
	}
	if c.Duration.Known {
		t.duration = wire.Known(t.duration.Value + c.Duration.Value)
	}
}

// CallSums are the fields of a group of calls, after its keys.
var CallSums = fields.Table[*CallTotals]{
	fields.Int("calls", func(t *CallTotals) int { return t.calls }),
	fields.Int("failed_calls", func(t *CallTotals) int { return t.failed }).Titled("Failed"),
	fields.Int("denied_calls", func(t *CallTotals) int { return t.denied }).Titled("Denied"),
	fields.Int("runs", func(t *CallTotals) int { return t.runs }),
	fields.Duration("duration_ms", func(t *CallTotals) (time.Duration, bool) { return t.duration.Get() }).Titled("Time"),
}

// CallKeys are what `tools --by` takes: the agent, or a field that is not summed.
var CallKeys = append(dedup.CallFields.Without(CallSums.Names()...),
	fields.String("agent", fields.WordKind, func(c *dedup.Call) string { return c.Agent().Name }))
