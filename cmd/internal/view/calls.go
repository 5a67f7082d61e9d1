package view

import (
	"iter"
	"slices"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
	"github.com/cstream/cstream/usage"
)

// This file holds the views of the calls of the chosen runs.

// overCalls returns a handler that has write range over the ends of calls, run by run.
func overCalls(heavy bool, write func(iter.Seq[*dedup.Event]) error) loop.Handler {
	waiting := map[int][]*dedup.Event{} // by the Number of their run
	feed := loop.NewFeed(write)
	h := loop.Handler{Needs: needing(loop.Details | loop.Prompts), Start: feed.Start, End: feed.End}
	if heavy {
		h.Needs.Parts |= loop.Contents
	}
	h.Event = func(ev *dedup.Event) error {
		kept := &dedup.Event{Kind: ev.Kind, Run: ev.Run, Line: ev.Line, Call: ev.Call.Brief()}
		if heavy {
			kept.Call = ev.Call.Clone()
		}
		waiting[ev.Run.Number] = append(waiting[ev.Run.Number], kept)
		return nil
	}
	h.Run = func(r usage.PricedRun) error {
		defer delete(waiting, r.Number)
		for _, ev := range waiting[r.Number] {
			if err := feed.Add(ev); err != nil {
				return err
			}
		}
		return nil
	}
	return only(h, dedup.CallEnded)
}

// ChosenCalls is Tools, or in another format Calls, for the runs that count.
func (o *Output) ChosenCalls(format Format, heavy []string) loop.Handler {
	return overCalls(len(heavy) > 0, func(calls iter.Seq[*dedup.Event]) error {
		calls = choose.Rank(o.Ranking, calls, func(m *record.Maker, ev *dedup.Event) decode.Value { return m.Call(ev, nil) })
		if format == "" && o.Ranking.Field == "" {
			return render.Tools(o.defused(), calls, o.Look)
		}
		fields := []string{"status", "tool", "target", "duration_ms", "run"}
		if format == CSV {
			fields = record.CallFields(heavy)
		} else if field := o.Ranking.Field; field != "" && !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
		return o.records(fields, record.Each(calls, func(m *record.Maker, ev *dedup.Event) decode.Value { return m.Call(ev, heavy) }), format)
	})
}

// CallGroups prints calls added up by keys.
func (o *Output) CallGroups(keys []string, format Format) loop.Handler {
	return overCalls(false, func(calls iter.Seq[*dedup.Event]) error {
		groups := choose.Rank(o.Ranking, slices.Values(record.GroupCalls(calls, keys)), (*record.Maker).CallGroup)
		return o.records(record.CallGroupFields(keys), record.Each(groups, (*record.Maker).CallGroup), format)
	})
}

func (o *Output) records(fields []string, records iter.Seq[decode.Value], format Format) error {
	switch format {
	case JSON:
		return o.printAll(records)
	case CSV:
		return record.WriteCSV(o.w, fields, records)
	}
	return o.table(record.Table(fields, records), format)
}
