// Package table writes tables as aligned text, Markdown or CSV.
//
// Each title, cell and note must be one line of printable text. The caller
// escapes control characters.
package table

import "slices"

// A Table is rows of cells under titled columns. A table with no rows produces no output. Writing a
// table does not change it.
type Table struct {
	Columns []Column
	Rows    [][]string // each has a cell for every column
	Footer  []string   // empty, or a cell for every column
	Notes   []string   // sentences to go under the table
}

// A Column says how its cells are written. Its title and footer, like the
// table's notes, are the program's own words, and never clipped or escaped.
type Column struct {
	Title string
	Kind  Kind

	// MinWidth is about how narrow a Text or Path column gets before any column
	// is left out. It gets narrower only when no more columns can go.
	MinWidth int

	// Expendable ranks the columns that a narrow terminal may leave out. The column with the
	// highest value is left out first. A column at 0 always stays.
	Expendable int
}

// A Kind is what a column holds.
type Kind uint8

// The kinds of column.
const (
	Number Kind = iota // right-aligned, and never clipped
	Text               // from the stream; clipped at its end
	Path               // from the stream; clipped at its start
	Fixed              // the program's own words; never clipped
)

// fromStream reports whether cells may be of any length and hold any markup.
func (k Kind) fromStream() bool { return k == Text || k == Path }

// Drop removes the column with the given title, which must exist.
func (t *Table) Drop(title string) {
	i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Title == title })
	t.Columns = slices.Delete(t.Columns, i, i+1)
	for row := range t.Rows {
		t.Rows[row] = slices.Delete(t.Rows[row], i, i+1)
	}
	if len(t.Footer) > 0 {
		t.Footer = slices.Delete(t.Footer, i, i+1)
	}
}
