// Package table writes tables as aligned text, Markdown or CSV, and makes those
// of usage and runs.
//
// Each title, cell and note must be one line of printable text. The caller
// escapes control characters.
package table

// A Table is rows of cells under titled columns. One with no rows is written as
// nothing. Writing a table does not change it.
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

	// Expendable ranks the columns that a narrow terminal may leave out. The
	// highest goes first, and those at 0 stay.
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

// Show keeps a column in sight on any terminal. If the table has none of that title, it
// gains one with these cells.
func (t *Table) Show(column Column, cells []string) {
	for i, c := range t.Columns {
		if c.Title == column.Title || c.Title == "Project" && column.Title == "Folder" {
			t.Columns[i].Expendable = 0
			return
		}
	}
	t.Columns = append(t.Columns, column)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], cells[i])
	}
	if len(t.Footer) > 0 {
		t.Footer = append(t.Footer, "")
	}
}
