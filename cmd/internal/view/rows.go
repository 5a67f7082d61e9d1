package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/cstream/cstream/cmd/internal/table"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/fields"
)

// A Format is one of the forms that a view can take. The zero value is the view's usual form.
type Format string

// The formats. JSON, CSV, Markdown and HTML are spelt as --format spells them.
const (
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	HTML     Format = "html"
	Stat     Format = "stat"
	NUL      Format = "nul"
)

// A rowView says how items of one kind are written as JSON, as CSV or as a table.
type rowView[T any] struct {
	record fields.Table[T]
	place  func(T) (source string, line int) // if set, it locates an item for a query's error messages

	columns []column[T]        // the table's columns; nil means every field of the record
	zone    *time.Location     // for the table's times; if nil, times are shown in their exact form
	finish  func(*table.Table) // if set, it adds a footer or notes
}

// A column is a field shown in a table. minWidth and expendable matter on a narrow terminal; see
// table.Column.
type column[T any] struct {
	fields.Field[T]
	minWidth, expendable int
}

// defaultWidth is the minWidth of a column that does not set its own.
const defaultWidth = 20

func columnsOf[T any](all fields.Table[T]) (columns []column[T]) {
	for _, f := range all {
		columns = append(columns, column[T]{f, defaultWidth, 0})
	}
	return columns
}

func columnOf[T any](all fields.Table[T], name string, minWidth, expendable int) column[T] {
	return column[T]{all.Pick(name)[0], minWidth, expendable}
}

// ensureColumn makes sure that the named field has a column that is never dropped. It adds the
// column from all if necessary, and does nothing if there is no such field.
func ensureColumn[T any](columns []column[T], all fields.Table[T], name string) []column[T] {
	if i := slices.IndexFunc(columns, func(c column[T]) bool { return c.Name == name }); i >= 0 {
		columns[i].expendable = 0
		return columns
	}
	return append(columns, columnsOf(all.Pick(name))...)
}

// rows writes the items of a rowView, one at a time: call start, then add for each item, then end.
type rows[T any] struct {
	start, end func() error
	add        func(T) error
}

func noop() error { return nil }

func (v rowView[T]) rows(o *Output, format Format) rows[T] {
	switch format {
	case JSON:
		return v.jsonRows(o)
	case CSV:
		return v.csvRows(o)
	}
	return v.tableRows(o, format)
}

// addAll adds the items until one fails, and then calls end.
func (r rows[T]) addAll(items []T) error {
	var err error
	for i := 0; i < len(items) && err == nil; i++ {
		err = r.add(items[i])
	}
	return cmp.Or(r.end(), err)
}

// writeAll calls start, adds the items, and calls end.
func (r rows[T]) writeAll(items []T) error {
	if err := r.start(); err != nil {
		return cmp.Or(r.end(), err)
	}
	return r.addAll(items)
}

func (v rowView[T]) jsonRows(o *Output) rows[T] {
	p := o.newPrinter()
	var value decode.Value
	return rows[T]{start: p.start, end: p.end, add: func(item T) error {
		value.JSON = v.record.AppendJSON(value.JSON[:0], item)
		if v.place != nil {
			value.Source, value.Line = v.place(item)
		}
		return p.add(value)
	}}
}

func (v rowView[T]) csvRows(o *Output) rows[T] {
	cells := v.record.Names()
	write := func() error { return table.WriteCSVRow(o.w, cells) }
	return rows[T]{start: write, end: noop, add: func(item T) error {
		for i, f := range v.record {
			cells[i] = display.OneLine(f.Exact(item))
		}
		return write()
	}}
}

var tableKinds = map[fields.Kind]table.Kind{
	fields.WordKind: table.Fixed, fields.TimeKind: table.Fixed, fields.NameKind: table.Text, fields.TextKind: table.Text, fields.PathKind: table.Path,
}

func (v rowView[T]) tableRows(o *Output, format Format) rows[T] {
	if v.columns == nil {
		v.columns = columnsOf(v.record)
	}
	t := new(table.Table)
	for _, c := range v.columns {
		t.Columns = append(t.Columns, table.Column{Title: c.Title, Kind: tableKinds[c.Kind], MinWidth: c.minWidth, Expendable: c.expendable})
	}
	add := func(item T) error {
		row := make([]string, len(v.columns))
		for i, c := range v.columns {
			row[i] = c.Cell(item, v.zone)
		}
		t.Rows = append(t.Rows, row)
		return nil
	}
	return rows[T]{start: noop, add: add, end: func() error {
		if v.finish != nil {
			v.finish(t)
		}
		if o.Undated != nil && *o.Undated > 0 {
			t.Notes = append(t.Notes, "--since and --until leave out "+display.Count(*o.Undated, "run")+" with no date.")
		}
		if format == Markdown {
			return t.WriteMarkdown(o.w)
		}
		options := table.Options{Color: o.Look.Color}
		if o.Look.Width != nil {
			options.Width = o.Look.Width()
		}
		return t.WriteText(o.defused(), options)
	}}
}

// ranked returns the items sorted by --sort and limited by --top.
func ranked[T any](o *Output, record fields.Table[T], items []T) (chosen []T) {
	ranking := record.Ranking(o.Order)
	for _, item := range items {
		if ranking.Add(item) {
			chosen = append(chosen, item)
		}
	}
	return append(chosen, ranking.Flush()...)
}
