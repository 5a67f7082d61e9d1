package view

import (
	"slices"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/render"
)

// This file holds the views of `tools`.

type call = *dedup.Call

// callRows returns the writer of a list of calls. contents are the fields of records.CallContents
// to add to each record. In the default format each call is a plain line, or with --sort a table
// row.
func (o *Output) callRows(format Format, contents fields.Table[call]) rows[call] {
	if format == "" && o.Order.Field == "" {
		list, ev := render.NewTools(o.defused(), o.Look), dedup.Event{Kind: dedup.CallEnded}
		return rows[call]{start: noop, end: list.Close, add: func(c call) error {
			ev.Call = c
			return list.Event(&ev)
		}}
	}
	all := dedup.CallFields
	return rowView[call]{
		record: slices.Concat(all, contents), place: func(c call) (string, int) { return c.Source, c.Line },
		columns: ensureColumn(columnsOf(all.Pick("status", "tool", "target", "duration_ms", "run")), all, o.Order.Field),
	}.rows(o, format)
}

// Calls prints each call as it ends.
func (o *Output) Calls(format Format, contents fields.Table[call]) loop.Handler {
	rows := o.callRows(format, contents)
	h := loop.Handler{Needs: loop.Needs{Calls: true, Contents: len(contents) > 0}, UsesDisk: true, Start: rows.start, End: rows.end}
	h.Event = func(ev *dedup.Event) error {
		if ev.Kind != dedup.CallEnded {
			return nil
		}
		return rows.add(ev.Call)
	}
	return h
}

// ChosenCalls prints the calls of each run once the run is known to count.
func (o *Output) ChosenCalls(format Format, contents fields.Table[call]) loop.Handler {
	rows, ranking := o.callRows(format, contents), dedup.CallFields.Ranking(o.Order)
	h := loop.Handler{Keep: dedup.KeepCalls, UsesDisk: true, Start: rows.start, End: func() error { return rows.addAll(ranking.Flush()) }}
	if len(contents) > 0 {
		h.Keep, h.Needs.Contents = dedup.KeepWholeCalls, true
	}
	h.Run = func(r run) (err error) {
		for _, c := range r.Transcript.EndedCalls {
			if err == nil && ranking.Add(c) {
				err = rows.add(c)
			}
		}
		return err
	}
	return h
}

// CallGroups prints the calls added up by keys.
func (o *Output) CallGroups(keys fields.Table[call], format Format) loop.Handler {
	grouping := fields.Grouping[call, records.CallTotals]{Keys: keys, NullFirst: true}
	h := loop.Handler{Keep: dedup.KeepCalls, UsesDisk: true}
	h.Run = func(r run) error {
		for _, c := range r.Transcript.EndedCalls {
			grouping.Add(c).Add(c)
		}
		return nil
	}
	h.End = func() error {
		v := rowView[*fields.Group[records.CallTotals]]{record: fields.OfGroups(keys, records.CallSums)}
		return v.rows(o, format).writeAll(ranked(o, v.record, grouping.Flush()))
	}
	return h
}

// Changed prints the changed files once the input has ended.
func (o *Output) Changed(format Format) loop.Handler {
	var runs []*dedup.Run
	dirs := map[string]bool{}
	h := loop.Handler{Needs: loop.Needs{Comparisons: true}, UsesDisk: true}
	h.Run = func(r run) error {
		if len(r.Changes) > 0 || r.SawDisk() || !dirs[r.Dir] { // a run without changes matters only for its folder
			runs, dirs[r.Dir] = append(runs, r.Run), true
		}
		return nil
	}
	h.End = func() error {
		if format == JSON {
			return rowView[dedup.FileChange]{record: records.ChangedFiles}.jsonRows(o).writeAll(dedup.Net(runs...))
		}
		return changes.WritePaths(o.w, dedup.Net(runs...), format == NUL, o.patchOptions())
	}
	return h
}
