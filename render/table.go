package render

import (
	"cmp"
	"iter"
	"math/big"
	"strings"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/usage"
)

// A Table is usage laid out for people, to be written as text or as Markdown.
// Unlike the other views it holds all its rows, since they set its widths.
type Table struct {
	columns []*column
	rows    int
	total   usage.Sums
	priced  bool
	totals  []*big.Int // each group's tokens, for its bar
}

type column struct {
	title  string
	cells  []string
	footer string
	kind   columnKind
	// On a narrow terminal a label is clipped to about this width, and then
	// columns go, the most expendable first. Those at 0 stay.
	enough, expendable int
}

type columnKind uint8

const (
	number columnKind = iota // right-aligned, and never clipped
	label                    // text from the stream
	path                     // a label that is clipped at its start
	fixed                    // text of our own
)

// RunTable has a row for each run. If priced, it has a column for the cost.
func RunTable(records iter.Seq[usage.Record], priced bool, o Options) *Table {
	t := newTable(priced,
		&column{title: "Session", kind: label, enough: 9},
		&column{title: "Started", kind: fixed, expendable: 4},
		&column{title: "Model", kind: label, enough: 12},
		&column{title: "Status", kind: fixed})
	for r := range records {
		var started string
		if r.StartedAt.Known {
			started = time.UnixMilli(r.StartedAt.Value).In(cmp.Or(o.Zone, time.UTC)).Format("2006-01-02 15:04")
		}
		var s usage.Sums
		s.Add(r)
		t.total.Add(r)
		t.addRow([]string{r.SessionID, started, r.Model, string(r.Status)}, &s)
	}
	t.addFooter([]string{"Total", "", "", Count(t.total.Runs, "run")})
	return t
}

// GroupTable has a row for each group. If priced, it has a column for the cost.
func GroupTable(report usage.Report, priced bool) *Table {
	var columns []*column
	for _, key := range report.Keys {
		c := keyColumns[key]
		columns = append(columns, &c)
	}
	t := newTable(priced, append(columns, &column{title: "Runs"})...)
	for _, g := range report.Groups {
		t.addRow(append(g.Values[:len(g.Values):len(g.Values)], thousands(int64(g.Runs))), &g.Sums)
		t.totals = append(t.totals, g.Total)
	}
	if t.total = report.Total; len(report.Keys) > 0 {
		labels := make([]string, len(report.Keys))
		labels[0] = "Total"
		t.addFooter(append(labels, thousands(int64(t.total.Runs))))
	}
	return t
}

var keyColumns = map[usage.Key]column{
	usage.Day:     {title: "Day", kind: fixed},
	usage.Month:   {title: "Month", kind: fixed},
	usage.Model:   {title: "Model", kind: label, enough: 18},
	usage.Session: {title: "Session", kind: label, enough: 9},
	usage.Source:  {title: "Source", kind: path, enough: 22},
}

func newTable(priced bool, columns ...*column) *Table {
	columns = append(columns,
		&column{title: "Time", expendable: 5}, &column{title: "Calls", expendable: 6},
		&column{title: "Input", expendable: 2}, &column{title: "Output", expendable: 1},
		&column{title: "Cached", expendable: 3}, &column{title: "Tokens"})
	if priced {
		columns = append(columns, &column{title: "Cost"})
	}
	return &Table{columns: columns, priced: priced}
}

func (t *Table) addRow(leading []string, s *usage.Sums) {
	t.rows++
	for i, cell := range append(leading, t.sumCells(s)...) {
		t.columns[i].cells = append(t.columns[i].cells, cmp.Or(OneLine(cell), unknown))
	}
}

func (t *Table) addFooter(leading []string) {
	for i, cell := range append(leading, t.sumCells(&t.total)...) {
		t.columns[i].footer = cell
	}
}

func (t *Table) hasFooter() bool { return t.columns[0].footer != "" }

func (t *Table) sumCells(s *usage.Sums) []string {
	cells := []string{unknown}
	if s.Duration != nil && s.Duration.IsInt64() {
		cells[0] = elapsed(decode.Int{Value: s.Duration.Int64(), Known: true})
	}
	for _, n := range []*big.Int{s.Calls, s.Input, s.Output, s.Cached, s.Total} {
		if n == nil {
			cells = append(cells, unknown)
		} else {
			cells = append(cells, separated(n.String()))
		}
	}
	if t.priced {
		cells = append(cells, dollars(s.Cost))
	}
	return cells
}

// notes count the runs that the totals leave out.
func (t *Table) notes() (notes []string) {
	if n := t.total.RunsWithoutUsage; n > 0 {
		notes = append(notes, "The totals leave out "+Count(n, "run")+" whose usage is unknown.")
	}
	if n := t.total.RunsWithoutPrice; n > 0 && t.priced {
		notes = append(notes, "The cost leaves out "+Count(n, "run")+" with no price.")
	}
	return notes
}

const barWidth = 8

// shares returns a column of bars: each group's part of all the tokens.
func (t *Table) shares() *column {
	c := &column{title: "Share", kind: fixed}
	for _, tokens := range t.totals {
		var bar string
		if tokens != nil {
			share, _ := new(big.Rat).SetFrac(tokens, t.total.Total).Float64()
			eighths := max(1, int(share*barWidth*8+0.5))
			bar = strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		}
		c.cells = append(c.cells, bar)
	}
	return c
}
