package view

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/cmd/internal/table"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/usage"
)

func (o *Output) table(t *table.Table, format Format) error {
	if format == Markdown {
		return t.WriteMarkdown(o.w)
	}
	options := table.Options{Color: o.Look.Color}
	if o.Look.Width != nil {
		options.Width = o.Look.Width()
	}
	return t.WriteText(o.defused(), options)
}

func (o *Output) runTable(tableOf func(iter.Seq[usage.PricedRun]) *table.Table, runs iter.Seq[usage.PricedRun], format Format) error {
	var extras runExtras
	t := tableOf(extras.of(runs, o.Ranking.Field))
	return o.table(extras.addTo(t, o.Ranking.Field), format)
}

// runExtras are what a table of runs gains: the column that it is sorted by, and the
// names of the models that lack a price.
type runExtras struct {
	cells, unpriced []string
}

// of passes runs on, and keeps a cell of each if field is set.
func (e *runExtras) of(runs iter.Seq[usage.PricedRun], field string) iter.Seq[usage.PricedRun] {
	return func(yield func(usage.PricedRun) bool) {
		var maker record.Maker
		for r := range runs {
			if field != "" {
				e.addCell(maker.Run(r), field)
			}
			for _, share := range r.Models {
				if name := cmp.Or(share.Model, "unknown"); r.Cost == nil && share.Cost == nil && len(e.unpriced) < 10 && !slices.Contains(e.unpriced, name) {
					e.unpriced = append(e.unpriced, name)
				}
			}
			if !yield(r) {
				return
			}
		}
	}
}

func (e *runExtras) addCell(v decode.Value, field string) {
	e.cells = append(e.cells, record.Cells(v, field)...)
}

func (e *runExtras) addTo(t *table.Table, field string) *table.Table {
	if field != "" {
		t.Show(record.Column(field), e.cells)
	}
	t.NameUnpriced(e.unpriced)
	return t
}
