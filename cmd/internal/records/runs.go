// Package records defines the fields of each kind of record that the command prints, as one table for
// each kind. A call's own fields are in package dedup, since the library prints them too.
package records

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/usage"
)

type run = usage.PricedRun

// The parts of a run's record, which `usage` and `runs` put together in different ways.
var (
	basicFields = slices.Concat(fields.Table[run]{
		fields.String("source", fields.PathKind, func(r run) string { return r.Input.Name }),
		fields.String("session_id", fields.NameKind, func(r run) string { return r.SessionID }).Titled("Session"),
		fields.String("request_id", fields.NameKind, func(r run) string { return r.RequestID }),
		fields.String("model", fields.NameKind, func(r run) string { return r.Model }),
		fields.OneOf("status", func(r run) dedup.RunStatus { return r.Status }, dedup.RunSuccess, dedup.RunError, dedup.RunUnfinished),
		fields.Time("started_at", func(r run) time.Time { return r.StartedAt }).Titled("Started"),
		fields.Duration("duration_ms", func(r run) (time.Duration, bool) { return r.Duration.Get() }).Titled("Time"),
		fields.Int("tool_calls", func(r run) int { return r.Calls }).Titled("Calls"),
	}, fields.Via(tokenFields, func(r run) priced { return priced{r.Tokens, r.Cost} }), fields.Table[run]{
		fields.OneOf("agent", func(r run) string { return r.Agent.Name }, AgentNames()...),
		fields.String("cwd", fields.PathKind, func(r run) string { return r.Cwd }).Titled("Folder"),
		fields.String("run", fields.PathKind, func(r run) string { return r.ID }),
	})

	nestedFields = fields.Table[run]{
		fields.JSON("usage", func(r run) []byte { return r.Usage.Block }),
		fields.JSON("models", modelsOf),
	}

	activityFields = fields.Table[run]{
		fields.String("prompt", fields.TextKind, func(r run) string { return r.Prompt }),
		fields.String("answer", fields.TextKind, func(r run) string { return cmp.Or(r.Transcript, &noTranscript).Answer }),
		fields.String("error", fields.TextKind, func(r run) string { return r.Error }),
		fields.New("changed", fields.ListKind, changedPaths).Titled("Files"),
		fields.Int("failed_calls", func(r run) int { return r.FailedCalls }).Titled("Failed"),
		fields.Int("denied_calls", func(r run) int { return r.DeniedCalls }).Titled("Denied"),
	}

	processFields = fields.Via(fields.Table[*wire.ProcessInfo]{
		fields.String("repo", fields.NameKind, func(p *wire.ProcessInfo) string { return p.Repo }),
		fields.String("branch", fields.NameKind, func(p *wire.ProcessInfo) string { return p.Branch }),
		fields.String("commit", fields.NameKind, func(p *wire.ProcessInfo) string { return p.Commit }),
		fields.Count("exit_status", func(p *wire.ProcessInfo) (int64, bool) { return p.ExitStatus.Get() }),
	}, func(r run) *wire.ProcessInfo { return cmp.Or(r.Record, &noProcess) })

	// laterFields come last in both records, so that the older columns of CSV keep their places.
	laterFields = fields.Table[run]{
		fields.OneOf("cost_basis", func(r run) usage.Basis { return r.Basis }, usage.FromPrices, usage.FromAgent, usage.FromList),
		fields.Bool("usage_partial", run.IsPartial),
		fields.Duration("wall_ms", func(r run) (time.Duration, bool) { return r.Wall().Get() }).Titled("Wall time"),
	}

	noTranscript dedup.Transcript
	noProcess    wire.ProcessInfo
	noCheck      wire.Check
)

// Usage is the record of `usage`.
var Usage = slices.Concat(basicFields, nestedFields, processFields, laterFields)

// Runs is the record of `runs`, which --where and --sort also see.
var Runs = slices.Concat(basicFields, activityFields, processFields, fields.Table[run]{
	fields.Duration("tool_ms", func(r run) (time.Duration, bool) { return r.ToolTime.Get() }).Titled("Tool time"),
	fields.String("problem", fields.TextKind, func(r run) string { return r.Problem() }),
	fields.OneOf("check", checkOf, "passed", "failed"),
	fields.String("check_output", fields.TextKind, func(r run) string { return cmp.Or(r.Verdict().FailedCheck(), &noCheck).Output }),
	fields.Count("lines_added", func(r run) (int64, bool) {
		added, _ := r.Lines()
		return added.Get()
	}),
	fields.Count("lines_removed", func(r run) (int64, bool) {
		_, removed := r.Lines()
		return removed.Get()
	}),
}, laterFields)

// NeedActivity reports whether any of the named fields describes what a run was asked, said or did.
// Those fields cost more to collect than the fields of Usage.
func NeedActivity(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Runs.Has(name) && !Usage.Has(name) })
}

// AgentNames returns the names of the agents, with the default first.
func AgentNames() (names []string) {
	for _, agent := range decode.Agents() {
		names = append(names, agent.Name)
	}
	return names
}

// NeedComparisons reports whether any of the named fields needs each changed file to be compared
// with its earlier content, which is slow.
func NeedComparisons(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return name == "changed" || name == "lines_added" || name == "lines_removed" })
}

// QueryNeedsComparisons is NeedComparisons for the fields that a query may read.
func QueryNeedsComparisons(q *filter.Query) bool {
	read, areAll := q.Fields()
	return !areAll || NeedComparisons(slices.Collect(maps.Keys(read))...)
}

func checkOf(r run) string {
	switch v := r.Verdict(); {
	case v.Checks == nil:
		return ""
	case v.FailedCheck() != nil:
		return "failed"
	}
	return "passed"
}

func changedPaths(r run) fields.Value {
	var paths []string
	for _, file := range r.Changes {
		paths = append(paths, file.Path)
	}
	return fields.ListValue(paths)
}

// priced is a count of tokens with their cost. Either is nil if it is unknown.
type priced struct {
	*usage.Tokens
	cost *wire.Dollars
}

var tokenFields = fields.Table[priced]{
	counter("input_tokens", func(t *usage.Tokens) int64 { return t.Input }).Titled("Input"),
	counter("output_tokens", func(t *usage.Tokens) int64 { return t.Output }).Titled("Output"),
	counter("cache_read_tokens", func(t *usage.Tokens) int64 { return t.CacheRead }),
	counter("cache_write_tokens", func(t *usage.Tokens) int64 { return t.CacheWrite }),
	counter("cached_tokens", (*usage.Tokens).Cached).Titled("Cached"),
	fields.Count("reasoning_tokens", func(p priced) (int64, bool) { return cmp.Or(p.Tokens, &usage.Tokens{}).Reasoning.Get() }),
	counter("total_tokens", (*usage.Tokens).Total).Titled("Tokens"),
	fields.New("cost_usd", fields.DollarsKind, func(p priced) fields.Value { return fields.ExactValue(p.cost.Exact()) }).Titled("Cost"),
}

func counter(name string, get func(*usage.Tokens) int64) fields.Field[priced] {
	return fields.Count(name, func(p priced) (int64, bool) {
		if p.Tokens == nil {
			return 0, false
		}
		return get(p.Tokens), true
	})
}

var modelFields = append(fields.Table[*dedup.ModelUsage]{
	fields.String("model", fields.NameKind, func(m *dedup.ModelUsage) string { return m.Model }),
}, fields.Via(tokenFields, func(m *dedup.ModelUsage) priced { return priced{&m.Tokens, m.Cost} })...)

func modelsOf(r run) (list []byte) {
	for i := range r.Models {
		list = modelFields.AppendJSON(append(list, ','), &r.Models[i])
	}
	if list == nil {
		return nil
	}
	list[0] = '['
	return append(list, ']')
}
