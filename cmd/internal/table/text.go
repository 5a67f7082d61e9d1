package table

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/cstream/cstream/internal/display"
)

// Options say where a text table is going. The zero value is for a pipe.
type Options struct {
	Width int  // the terminal's width; at 0 nothing is clipped or left out
	Color bool // bold titles and footer, and dim notes
}

// margin is each cell's left padding. tablewriter aligns right by repeating the
// left padding, so there has to be some. It is cut off the first column.
const margin = " "

// WriteText writes the table in aligned columns. On a terminal it clips text,
// then leaves out columns and names them in a note. It is wider than the
// terminal only if the columns that must stay cannot be made to fit.
func (t *Table) WriteText(w io.Writer, o Options) error {
	if len(t.Rows) == 0 {
		return nil
	}
	columns, leftOut := t.fit(o.Width)
	lines, err := t.layOut(columns)
	if err != nil {
		return err
	}
	lines[0] = display.Bold.Paint(o.Color, lines[0])
	if len(t.Footer) > 0 {
		last := len(lines) - 1
		lines[last] = display.Bold.Paint(o.Color, lines[last])
	}

	notes := slices.Clone(t.Notes)
	if len(leftOut) > 0 {
		notes = append(notes, "Columns that do not fit: "+strings.Join(leftOut, ", ")+".")
	}
	for _, note := range notes {
		for line := range strings.SplitSeq(ansi.Wrap(note, o.Width, ""), "\n") {
			lines = append(lines, display.Dim.Paint(o.Color, line))
		}
	}
	_, err = io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

// layOut returns the table's lines. tablewriter is given a buffer rather than
// the real writer, because it drops write errors.
func (t *Table) layOut(columns []shownColumn) ([]string, error) {
	var text strings.Builder
	writer := newWriter(&text, columns)
	for _, row := range t.Rows {
		if err := writer.Append(shownCells(row, columns)); err != nil {
			return nil, err
		}
	}
	if len(t.Footer) > 0 {
		writer.Footer(shownCells(t.Footer, columns))
	}
	if err := writer.Render(); err != nil {
		return nil, err
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line[len(margin):], " \n"))
	}
	return lines, nil
}

func newWriter(w io.Writer, columns []shownColumn) *tablewriter.Table {
	var titles []string
	var alignment tw.CellAlignment
	limits := tw.NewMapper[int, int]()
	for i, c := range columns {
		titles = append(titles, c.Title)
		side := tw.AlignLeft
		if c.Kind == Number {
			side = tw.AlignRight
		}
		alignment.PerColumn = append(alignment.PerColumn, side)
		if c.Kind == Text && c.width > 0 {
			limits.Set(i, len(margin)+c.width)
		}
	}
	return tablewriter.NewTable(w,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("plain").WithColumn(" ").WithRow("-").WithCenter("-"),
			Settings: tw.Settings{Lines: tw.Lines{ShowHeaderLine: tw.On, ShowFooterLine: tw.On}},
		})),
		tablewriter.WithRowConfig(tw.CellConfig{
			Alignment:    alignment,
			ColMaxWidths: tw.CellWidth{PerColumn: limits},
			Formatting:   tw.CellFormatting{AutoWrap: tw.WrapTruncate, AutoFormat: tw.Off},
		}),
		tablewriter.WithPadding(tw.Padding{Left: margin, Overwrite: true}),
		tablewriter.WithEastAsian(false),
		tablewriter.WithHeaderAlignmentConfig(alignment),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithFooterAlignmentConfig(alignment),
		tablewriter.WithFooterAutoFormat(tw.Off),
		tablewriter.WithHeader(titles),
	)
}

// shownCells picks a row's cells for the columns. It also clips paths, since
// tablewriter can clip only at the end.
func shownCells(row []string, columns []shownColumn) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = row[c.index]
		if c.Kind == Path && c.width > 0 {
			cells[i] = textWidth.TruncatePrefix(cells[i], c.width, "…")
		}
	}
	return cells
}
