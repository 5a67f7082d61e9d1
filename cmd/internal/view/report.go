package view

import (
	"io"
	"slices"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/report"
)

// Report writes a page about the runs, once the verdict on them is known.
func (o *Output) Report(format Format, full bool) loop.Handler {
	var runs []run
	var trimmer report.Trimmer
	h := loop.Handler{Needs: loop.Needs{Contents: true, Thinking: o.Look.Thinking}, Keep: dedup.KeepSteps, UsesDisk: true}
	h.Run = func(r run) error {
		if !o.Look.Thinking { // another handler may have needed the thoughts
			r.Transcript.Steps = slices.DeleteFunc(r.Transcript.Steps, func(s dedup.Step) bool { return s.Thought != "" })
		}
		if format != HTML && !full {
			r = trimmer.Trim(r)
		}
		runs = append(runs, r)
		return nil
	}
	h.Close = func(v verdict.Verdict) error {
		// Restore the order in which the runs began. An unfinished run ends only at the end of its
		// input, after later runs have ended.
		if o.Order.Field == "" {
			slices.SortStableFunc(runs, func(a, b run) int { return a.Number - b.Number })
		}
		var w io.Writer = o.w
		if !o.IsFile { // a CI runner looks for commands in the log, but not in a file such as the step's summary
			w = o.defused()
		}
		options := report.Options{Full: full, Zone: o.Zone, Masked: o.Judge.Stderr.Masker != nil}
		options.Trouble, options.Reasons = v.Trouble()
		if format == HTML {
			return report.HTML(w, runs, options)
		}
		return report.Markdown(w, runs, options)
	}
	return h
}
