package render

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	maxTableWidth = 80
	columnGap     = 2
)

// WriteText writes the table in aligned columns. On a terminal it is at most 80
// wide, and groups get a bar for their share of the tokens.
func (t *Table) WriteText(w io.Writer, o Options) error {
	if t.rows == 0 {
		return nil
	}
	columns, notes := slices.Clone(t.columns), t.notes()
	if o.terminal() {
		if t.totals != nil && t.hasFooter() {
			columns = append(columns, t.shares())
		}
		var hidden []string
		if columns, hidden = fit(columns, min(o.Width(), maxTableWidth)); hidden != nil {
			notes = append(notes, "Only in a pipe: "+strings.Join(hidden, ", ")+".")
		}
	}
	laidOut, err := t.layOut(columns)
	if err != nil {
		return err
	}
	out := sink{w: w}
	lines := strings.Split(strings.TrimRight(laidOut, "\n"), "\n")
	for i, line := range lines {
		look := plain
		if i == 0 || i == len(lines)-1 && t.hasFooter() {
			look = bold
		}
		out.print(o.paint(look, strings.TrimRight(line[1:], " ")), "\n")
	}
	for _, note := range notes {
		out.print(o.paint(dim, note), "\n")
	}
	return out.err
}

// layOut returns the table as text, with a margin of one column. It does not
// write it, since tablewriter drops write errors.
func (t *Table) layOut(columns []*column) (string, error) {
	var align tw.CellAlignment
	var header, footer []string
	for _, c := range columns {
		header, footer = append(header, c.title), append(footer, c.footer)
		side := tw.AlignLeft
		if c.kind == number {
			side = tw.AlignRight
		}
		align.PerColumn = append(align.PerColumn, side)
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("plain").WithColumn(" ").WithRow("-").WithCenter("-"),
			Settings: tw.Settings{Lines: tw.Lines{ShowHeaderLine: tw.On, ShowFooterLine: tw.On}},
		})),
		// It aligns right by repeating the left padding, so there has to be some.
		tablewriter.WithPadding(tw.Padding{Left: " ", Overwrite: true}),
		tablewriter.WithEastAsian(false), tablewriter.WithRowAlignmentConfig(align),
		tablewriter.WithHeaderAlignmentConfig(align), tablewriter.WithFooterAlignmentConfig(align),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithFooterAutoFormat(tw.Off), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeader(header))
	for i := range t.rows {
		row := make([]string, len(columns))
		for j, c := range columns {
			row[j] = c.cells[i]
		}
		if err := table.Append(row); err != nil {
			return "", err
		}
	}
	if t.hasFooter() {
		table.Footer(footer)
	}
	err := table.Render()
	return text.String(), err
}

// fit drops columns until the rest have enough room, and then clips labels,
// the widest first, until the table is no wider than width.
func fit(columns []*column, width int) (kept []*column, hidden []string) {
	widths, need, used := map[*column]int{}, -columnGap, -columnGap
	enough := func(c *column) int {
		if c.enough == 0 {
			return widths[c]
		}
		return min(widths[c], c.enough)
	}
	for _, c := range columns {
		widths[c] = c.width()
		need, used = need+enough(c)+columnGap, used+widths[c]+columnGap
	}
	for need > width {
		c := slices.MaxFunc(columns, func(a, b *column) int { return a.expendable - b.expendable })
		if c.expendable == 0 {
			break
		}
		need, used = need-enough(c)-columnGap, used-widths[c]-columnGap
		columns, hidden = slices.DeleteFunc(columns, func(other *column) bool { return other == c }), append(hidden, c.title)
	}
	spare := func(c *column) int {
		if c.enough == 0 || widths[c] <= len(c.title) {
			return -maxTableWidth
		}
		return widths[c] - c.enough
	}
	for ; used > width; used-- {
		c := slices.MaxFunc(columns, func(a, b *column) int { return spare(a) - spare(b) })
		if spare(c) == -maxTableWidth {
			break
		}
		widths[c]--
	}
	for _, c := range columns {
		kept = append(kept, c.clipped(widths[c]))
	}
	slices.Reverse(hidden)
	return kept, hidden
}

func (c *column) width() int {
	width := max(len(c.title), len(c.footer))
	for _, cell := range c.cells {
		width = max(width, ansi.StringWidth(cell))
	}
	return width
}

func (c *column) clipped(width int) *column {
	narrow := *c
	narrow.cells = make([]string, len(c.cells))
	for i, cell := range c.cells {
		if narrow.cells[i] = clip(cell, width); c.kind == path {
			narrow.cells[i] = clipStart(cell, width)
		}
	}
	return &narrow
}
