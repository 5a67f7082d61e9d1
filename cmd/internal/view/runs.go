package view

import (
	"io"
	"iter"
	"slices"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/report"
	"github.com/cstream/cstream/usage"
)

// This file holds the views that have a row or a part for each run.

// A Format is one of the forms that a view can take. The zero value is its usual one.
type Format string

// The formats. Those that --format takes have its names.
const (
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	HTML     Format = "html"
	Stat     Format = "stat"
	NUL      Format = "nul"
)

// overRuns returns a handler that has write range over the runs.
func overRuns(needs loop.Needs, write func(iter.Seq[usage.PricedRun]) error) loop.Handler {
	needs.Parts |= loop.Prompts // one may tell a run from its copy
	feed := loop.NewFeed(write)
	return loop.Handler{Needs: needs, Start: feed.Start, Run: feed.Add, End: feed.End}
}

// Usage prints what each run used.
func (o *Output) Usage(format Format) loop.Handler {
	return overRuns(loop.Needs{}, func(runs iter.Seq[usage.PricedRun]) error {
		switch format {
		case JSON:
			return o.printAll(record.Each(runs, (*record.Maker).Usage))
		case CSV:
			return record.WriteCSV(o.w, record.RunFields((*record.Maker).FlatUsage), record.Each(runs, (*record.Maker).FlatUsage))
		}
		return o.runTable(o.Tables.ByRun, runs, format)
	})
}

// Groups prints what the runs used, added up by keys. With none there is one group.
func (o *Output) Groups(keys []usage.Key, format Format) loop.Handler {
	return overRuns(loop.Needs{}, func(runs iter.Seq[usage.PricedRun]) error {
		var extras runExtras
		sums := usage.GroupBy(extras.of(runs, ""), keys, o.Tables.Zone)
		sums.Groups = slices.Collect(choose.Rank(o.Ranking, slices.Values(sums.Groups), record.Group(keys)))
		records := record.Each(slices.Values(sums.Groups), record.Group(keys))
		switch format {
		case JSON:
			return o.printAll(records)
		case CSV:
			return record.WriteCSV(o.w, record.GroupFields(keys), records)
		}
		tables := o.Tables
		tables.Bars = tables.Bars && format != Markdown
		for group := range records {
			extras.addCell(group, o.Ranking.Field)
		}
		return o.table(extras.addTo(tables.ByGroup(sums), o.Ranking.Field), format)
	})
}

// Runs prints what each run was asked, and how it went.
func (o *Output) Runs(format Format) loop.Handler {
	return overRuns(loop.Needs{Keep: dedup.KeepOutline}, func(runs iter.Seq[usage.PricedRun]) error {
		switch records := record.Each(runs, (*record.Maker).Run); format {
		case JSON:
			return o.printAll(records)
		case CSV:
			return record.WriteCSV(o.w, record.RunFields((*record.Maker).Run), records)
		}
		return o.runTable(o.Tables.Runs, runs, format)
	})
}

// Report writes a page about the runs, once the verdict on them is known.
func (o *Output) Report(format Format, full bool) loop.Handler {
	var runs []usage.PricedRun
	var trimmer report.Trimmer
	return loop.Handler{
		Needs: loop.Needs{Parts: loop.Prompts | loop.Contents | o.thinking(), Keep: dedup.KeepSteps},
		Run: func(r usage.PricedRun) error {
			if format != HTML && !full {
				r = trimmer.Trim(r)
			}
			runs = append(runs, r)
			return nil
		},
		Close: func(v verdict.Verdict) error {
			var w io.Writer = o.w
			if !o.IsFile { // a step's summary is a file, and no runner reads commands there
				w = o.defused()
			}
			options := report.Options{Full: full, Zone: o.Tables.Zone, Masked: o.Judge.Stderr.Masker != nil}
			options.Trouble, options.Reasons = v.Trouble()
			if format == HTML {
				return report.HTML(w, runs, options)
			}
			return report.Markdown(w, runs, options)
		},
	}
}

// Changed prints the changed files once the input has ended.
func (o *Output) Changed(format Format) loop.Handler {
	return overRuns(needing(loop.Details), func(records iter.Seq[usage.PricedRun]) error {
		var runs []*dedup.Run
		dirs := map[string]bool{}
		for r := range records {
			if len(r.Changes) > 0 || r.SawDisk() || !dirs[r.Dir] {
				runs, dirs[r.Dir] = append(runs, r.Run), true
			}
		}
		files := dedup.Net(runs...)
		if format == JSON {
			return o.printAll(record.Each(slices.Values(files), (*record.Maker).ChangedFile))
		}
		return changes.WritePaths(o.w, files, format == NUL, o.patchOptions())
	})
}
