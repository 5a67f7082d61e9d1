package view

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/table"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/usage"
)

// This file holds the views that have a row for each run, or for each group of runs.

type (
	run      = usage.PricedRun
	runGroup = *fields.Group[usage.Sums]
)

func placeOfRun(r run) (string, int) { return r.Input.Name, r.Line }

// statusCell is a run's status in a table. It reads "success (problem)" if the agent reported success
// but something else went wrong.
var statusCell = fields.String("status", fields.WordKind, func(r run) string {
	if r.Status == dedup.RunSuccess && r.Flaw() != "" {
		return "success (problem)"
	}
	return string(r.Status)
})

var linesCell = fields.String("lines", fields.WordKind, func(r run) string {
	added, removed := r.Lines()
	if !added.Known {
		return ""
	}
	return "+" + display.Thousands(added.Value) + " -" + display.Thousands(removed.Value)
})

// figureColumns returns the columns that a run and a group share.
func figureColumns[T any](all fields.Table[T]) []column[T] {
	return []column[T]{
		columnOf(all, "duration_ms", 0, 5), columnOf(all, "tool_calls", 0, 6),
		columnOf(all, "input_tokens", 0, 2), columnOf(all, "output_tokens", 0, 1), columnOf(all, "cached_tokens", 0, 3),
		columnOf(all, "total_tokens", 0, 0), columnOf(all, "cost_usd", 0, 0),
	}
}

// Usage prints what each run used.
func (o *Output) Usage(format Format) loop.Handler {
	all := records.RunsForPeople
	v := rowView[run]{record: records.Usage, place: placeOfRun, zone: o.Zone}
	if format == CSV {
		v.record = v.record.Scalars()
	}
	columns := append([]column[run]{
		columnOf(all, "session_id", 10, 0), columnOf(all, "started_at", 0, 4), columnOf(all, "model", 13, 0), {statusCell, 0, 0},
	}, figureColumns(all)...)
	var spent spending
	v.columns = ensureColumn(columns, all, o.Order.Field)
	v.finish = func(t *table.Table) {
		t.Footer = footerOf(v.columns, len(columns), &spent.Sums)
		t.Footer[0], t.Footer[3] = "Total", display.Count(spent.Runs, "run")
		spent.addNotes(t, o)
	}
	rows := v.rows(o, format)
	return loop.Handler{Start: rows.start, End: rows.end, Run: func(r run) error {
		if format != JSON && format != CSV {
			spent.Add(r)
		}
		return rows.add(r)
	}}
}

// Runs prints what each run was asked, and how it went.
func (o *Output) Runs(format Format) loop.Handler {
	all := records.RunsForPeople
	v := rowView[run]{record: records.Runs, place: placeOfRun, zone: o.Zone, columns: ensureColumn([]column[run]{
		columnOf(all, "started_at", 0, 0), columnOf(all, "cwd", 10, 1), columnOf(all, "branch", 10, 1), columnOf(all, "agent", 0, 4), {statusCell, 0, 0},
		columnOf(all, "duration_ms", 0, 3), columnOf(all, "changed", 0, 5), {linesCell, 0, 2},
		columnOf(all, "total_tokens", 0, 2), columnOf(all, "prompt", 20, 0), columnOf(all, "run", 20, 0),
	}, all, o.Order.Field)}
	var spent spending
	hasBranch, hasLines := o.Order.Field == "branch", false
	v.finish = func(t *table.Table) {
		for title, isShown := range map[string]bool{"Branch": hasBranch, "Lines": hasLines} {
			if !isShown {
				t.Drop(title)
			}
		}
		spent.explainFigures(t)
	}
	rows := v.rows(o, format)
	needs := loop.Needs{Comparisons: o.Values.Query == nil || records.QueryNeedsComparisons(o.Values.Query)}
	return loop.Handler{Needs: needs, Keep: dedup.KeepOutline, UsesDisk: true, Start: rows.start, End: rows.end, Run: func(r run) error {
		added, _ := r.Lines()
		hasBranch, hasLines = hasBranch || r.Record != nil && r.Record.Branch != "", hasLines || added.Known && len(r.Changes) > 0
		if format != JSON && format != CSV {
			spent.Add(r)
		}
		return rows.add(r)
	}}
}

// keyWidths holds the minWidth of the columns of common keys.
var keyWidths = map[string]int{"model": 19, "cwd": 22, "source": 22, "repo": 16, "branch": 16, "session_id": 10}

// Groups prints what the runs used, added up by keys. Without keys there is one group.
func (o *Output) Groups(keys fields.Table[run], format Format) loop.Handler {
	grouping, byModel := fields.Grouping[run, usage.Sums]{Keys: keys}, keys.Has("model")
	var spent spending
	add := func(r run) error {
		if format != JSON && format != CSV {
			spent.Add(r)
		}
		if !byModel {
			grouping.Add(r).Add(r)
			return nil
		}
		// Each model gets its own tokens and cost, and the run counts under the model that it began with.
		grouping.Add(r).AddRun(r)
		withModel := *r.Run
		r.Run = &withModel
		for _, share := range r.Models {
			withModel.Model = share.Model
			grouping.Add(r).AddTokens(r, share.Tokens, share.Cost)
		}
		return nil
	}
	end := func() error {
		record, all := fields.OfGroups(keys, records.Sums), fields.OfGroups(keys, records.SumsForPeople)
		groups := ranked(o, record, grouping.Flush())
		var columns []column[runGroup]
		for _, key := range all[:len(keys)] {
			columns = append(columns, column[runGroup]{key, cmp.Or(keyWidths[key.Name], defaultWidth), 0})
		}
		columns = slices.Concat(columns, []column[runGroup]{columnOf(all, "runs", 0, 0)}, figureColumns(all))
		v := rowView[runGroup]{record: record, zone: o.Zone, columns: ensureColumn(columns, all, o.Order.Field)}
		v.finish = func(t *table.Table) {
			if len(keys) > 0 {
				t.Footer = footerOf(v.columns, len(columns), &spent.Sums)
				t.Footer[0] = "Total"
				addShares(t, groups, &spent.Sums, o.Stream.Terminal && format != Markdown)
			}
			spent.addNotes(t, o)
		}
		return v.rows(o, format).writeAll(groups)
	}
	return loop.Handler{Run: add, End: end}
}

// footerOf returns a table's footer. It has a total for each of the first count columns that is a
// sum.
func footerOf[T any](columns []column[T], count int, total *usage.Sums) []string {
	footer := make([]string, len(columns))
	for i, c := range columns[:count] {
		for _, sum := range records.SumsForPeople.Pick(c.Name) {
			footer[i] = sum.Cell(total, nil)
		}
	}
	return footer
}

// addShares adds a note if the total includes groups that are not shown. If withBars is set, it
// also adds a column of bars for each group's share of the tokens.
func addShares(t *table.Table, shown []runGroup, total *usage.Sums, withBars bool) {
	hidden := total.Runs
	for i, g := range shown {
		hidden -= g.Sum.Runs
		if withBars {
			t.Rows[i] = append(t.Rows[i], bar(g.Sum.Total, total.Total))
		}
	}
	if withBars {
		t.Columns, t.Footer = append(t.Columns, table.Column{Title: "Share", Kind: table.Fixed}), append(t.Footer, "")
	}
	if hidden > 0 {
		t.Notes = append(t.Notes, "The total includes "+display.Count(hidden, "run")+" in groups that are not shown.")
	}
}

// bar draws a bar whose length is the fraction part/all.
func bar(part, all *big.Int) string {
	const width = 8
	if part == nil || part.Sign() == 0 {
		return ""
	}
	share, _ := new(big.Rat).SetFrac(part, all).Float64()
	eighths := max(1, int(share*width*8+0.5))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// spending adds up the runs of a table, for its footer and its notes.
type spending struct{ usage.Sums }

// addNotes adds notes on what the totals leave out. It drops the Cost column if there are no
// prices, no run has a cost, and the table is not sorted by cost.
func (s *spending) addNotes(t *table.Table, o *Output) {
	if n := s.RunsWithoutUsage; n > 0 {
		t.Notes = append(t.Notes, "The totals leave out "+display.Count(n, "run")+" whose usage is unknown.")
	}
	switch expectsCost := o.HasPrices || s.Cost != nil; {
	case expectsCost && s.RunsWithoutPrice > 0:
		t.Notes = append(t.Notes, "The cost leaves out "+display.Count(s.RunsWithoutPrice, "run")+" with no price.")
	case !expectsCost && o.Order.Field != "cost_usd":
		t.Drop("Cost")
	}
	s.explainFigures(t)
}

// explainFigures adds notes on the marks in a table, and names the models that have no price.
func (s *spending) explainFigures(t *table.Table) {
	if n := s.RunsWithPartialUsage; n > 0 {
		t.Notes = append(t.Notes, "≥ marks a lower bound: the usage of "+display.Count(n, "run")+" is known only in part.")
	}
	if !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Title == "Cost" }) {
		return
	}
	if s.IsEstimate {
		t.Notes = append(t.Notes, "~ marks an estimate at the list prices of "+usage.ListDate()+".")
	}
	if len(s.Unpriced) == 0 {
		return
	}
	var names []string
	// Notes are not escaped, so put each name in a code span, and replace any backtick that would end it.
	for _, model := range s.Unpriced {
		names = append(names, "`"+strings.ReplaceAll(display.Clip(display.OneLine(model), 60), "`", "'")+"`")
	}
	t.Notes = append(t.Notes, "There is no price for "+strings.Join(names, ", ")+".", "To supply a price, add the name as a key to a --prices file.")
}
