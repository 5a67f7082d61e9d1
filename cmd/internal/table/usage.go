package table

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// Usage makes the tables of `cstream usage` and `cstream runs`.
type Usage struct {
	Priced bool           // there is a prices file, so costs are shown even if none is known
	Zone   *time.Location // nil is UTC
	Bars   bool           // groups get a bar for their share of the tokens
}

// ByRun returns a table with a row of figures for each run.
func (u Usage) ByRun(records iter.Seq[usage.PricedRun]) *Table {
	t := &Table{Columns: append([]Column{
		{Title: "Session", Kind: Text, MinWidth: 10},
		{Title: "Started", Kind: Fixed, Expendable: 4},
		{Title: "Model", Kind: Text, MinWidth: 13},
		{Title: "Status", Kind: Fixed},
	}, sumColumns...)}
	var total usage.Sums
	for r := range records {
		var s usage.Sums
		s.Add(r)
		total.Add(r)
		t.addRow([]string{r.SessionID, u.started(r), r.Model, string(r.Status)}, sumCells(&s))
	}
	t.Footer = append([]string{"Total", "", "", display.Count(total.Runs, "run")}, sumCells(&total)...)
	return u.finish(t, &total)
}

// ByGroup returns a table with a row of figures for each group.
func (u Usage) ByGroup(report usage.Report) *Table {
	t := new(Table)
	for _, key := range report.Keys {
		t.Columns = append(t.Columns, keyColumns[key])
	}
	t.Columns = append(append(t.Columns, Column{Title: "Runs"}), sumColumns...)
	shown := 0
	for _, g := range report.Groups {
		t.addRow(g.Values, []string{display.Thousands(g.Runs)}, sumCells(&g.Sums))
		shown += g.Runs
	}
	if len(report.Keys) == 0 {
		return u.finish(t, &report.Total)
	}
	t.Footer = slices.Concat(make([]string, len(report.Keys)), []string{display.Thousands(report.Total.Runs)}, sumCells(&report.Total))
	t.Footer[0] = "Total"
	if shown < report.Total.Runs {
		t.Notes = append(t.Notes, "The total includes "+display.Count(report.Total.Runs-shown, "run")+" in groups that are not shown.")
	}
	u.finish(t, &report.Total)
	if u.Bars {
		t.Columns, t.Footer = append(t.Columns, Column{Title: "Share", Kind: Fixed}), append(t.Footer, "")
		for i, g := range report.Groups {
			t.Rows[i] = append(t.Rows[i], bar(g.Total, report.Total.Total))
		}
	}
	return t
}

// maxPrompt keeps a prompt that holds a whole diff from widening a table in a pipe.
const maxPrompt = 100

// Runs returns a table that says of each run when and where it was, how it went
// and what it was asked.
func (u Usage) Runs(records iter.Seq[usage.PricedRun]) *Table {
	t := &Table{Columns: []Column{
		{Title: "Started", Kind: Fixed},
		{Title: "Folder", Kind: Path, MinWidth: 10, Expendable: 1},
		{Title: "Agent", Kind: Fixed, Expendable: 4},
		{Title: "Status", Kind: Fixed},
		{Title: "Time", Expendable: 3}, {Title: "Files", Expendable: 5}, {Title: "Tokens", Expendable: 2},
		{Title: "Prompt", Kind: Text, MinWidth: 20},
		{Title: "Run", Kind: Path, MinWidth: 20},
	}}
	for r := range records {
		var s usage.Sums
		s.Add(r)
		files := display.Thousands(len(r.Changes))
		prompt := display.Clip(display.OneLine(strings.Join(strings.Fields(r.Prompt), " ")), maxPrompt)
		t.addRow([]string{u.started(r), r.Cwd, r.Agent.Name, string(r.Status), display.Elapsed(r.Elapsed().Get()), files, display.Sum(s.Total), strings.Clone(prompt), r.ID})
	}
	return t
}

var keyColumns = map[usage.Key]Column{
	usage.Day:     {Title: "Day", Kind: Fixed},
	usage.Week:    {Title: "Week", Kind: Fixed},
	usage.Month:   {Title: "Month", Kind: Fixed},
	usage.Agent:   {Title: "Agent", Kind: Fixed},
	usage.Model:   {Title: "Model", Kind: Text, MinWidth: 19},
	usage.Project: {Title: "Project", Kind: Path, MinWidth: 22},
	usage.Repo:    {Title: "Repo", Kind: Text, MinWidth: 16},
	usage.Branch:  {Title: "Branch", Kind: Text, MinWidth: 16},
	usage.Session: {Title: "Session", Kind: Text, MinWidth: 10},
	usage.Source:  {Title: "Source", Kind: Path, MinWidth: 22},
	usage.Status:  {Title: "Status", Kind: Fixed},
}

var sumColumns = []Column{
	{Title: "Time", Expendable: 5}, {Title: "Calls", Expendable: 6},
	{Title: "Input", Expendable: 2}, {Title: "Output", Expendable: 1}, {Title: "Cached", Expendable: 3},
	{Title: "Tokens"}, {Title: "Cost"},
}

func sumCells(s *usage.Sums) []string {
	took := display.Unknown
	if s.Duration != nil && s.Duration.IsInt64() {
		took = display.Milliseconds(s.Duration.Int64())
	}
	return []string{took, display.Sum(s.Calls), display.Sum(s.Input), display.Sum(s.Output), display.Sum(s.Cached), display.Sum(s.Total), display.Dollars(s.Cost.Exact())}
}

func (t *Table) addRow(parts ...[]string) {
	row := slices.Concat(parts...)
	for i, cell := range row {
		row[i] = cmp.Or(display.OneLine(cell), display.Unknown)
	}
	t.Rows = append(t.Rows, row)
}

func (u Usage) started(r usage.PricedRun) string {
	if r.StartedAt.IsZero() {
		return ""
	}
	return r.StartedAt.In(cmp.Or(u.Zone, time.UTC)).Format("2006-01-02 15:04")
}

// finish counts the runs that the totals leave out, and drops the last column if
// there is no cost to show in it.
func (u Usage) finish(t *Table, total *usage.Sums) *Table {
	if n := total.RunsWithoutUsage; n > 0 {
		t.Notes = append(t.Notes, "The totals leave out "+display.Count(n, "run")+" whose usage is unknown.")
	}
	if u.Priced || total.Cost != nil {
		if n := total.RunsWithoutPrice; n > 0 {
			t.Notes = append(t.Notes, "The cost leaves out "+display.Count(n, "run")+" with no price.")
		}
		return t
	}
	last := len(t.Columns) - 1
	t.Columns, t.Footer = t.Columns[:last], t.Footer[:min(last, len(t.Footer))]
	for i, row := range t.Rows {
		t.Rows[i] = row[:last]
	}
	return t
}

// bar draws a part of all the tokens.
func bar(part, all *big.Int) string {
	const width = 8
	if part == nil || part.Sign() == 0 {
		return ""
	}
	share, _ := new(big.Rat).SetFrac(part, all).Float64()
	eighths := max(1, int(share*width*8+0.5))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// NameUnpriced adds a note on the models that have no price, if the table shows costs.
func (t *Table) NameUnpriced(models []string) {
	if len(models) == 0 || !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Title == "Cost" }) {
		return
	}
	var names []string
	for _, model := range models { // a note is not escaped, so each goes into a code span that it cannot end
		names = append(names, "`"+strings.ReplaceAll(display.Clip(display.OneLine(model), 60), "`", "'")+"`")
	}
	t.Notes = append(t.Notes, "There is no price for "+strings.Join(names, ", ")+".")
}
