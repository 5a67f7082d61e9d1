package table

import (
	"io"
	"strings"
	"unicode"
)

// WriteCSVRow writes one line of CSV, in a single write. It puts an apostrophe before any text that a
// spreadsheet would run as a formula, including a negative number.
func WriteCSVRow(w io.Writer, cells []string) error {
	fields := make([]string, len(cells))
	for i, cell := range cells {
		fields[i] = quoteCSV(escapeFormulas(cell))
	}
	_, err := io.WriteString(w, strings.Join(fields, ",")+"\n")
	return err
}

// escapeFormulas puts an apostrophe before a formula at the start of a cell, or after a semicolon.
// A spreadsheet that splits lines at semicolons starts a new field there, even inside our quotes.
// It may also take a quote after the semicolon as opening that field.
func escapeFormulas(cell string) string {
	if namesStdin(cell) {
		return cell
	}
	parts := strings.Split(cell, ";")
	for i, part := range parts {
		afterSemicolon := i > 0
		start := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || afterSemicolon && r == '"' })
		if strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// namesStdin reports whether a cell is "-", the name of stdin, or a line of stdin such as "-:12".
func namesStdin(cell string) bool {
	line, ok := strings.CutPrefix(cell, "-:")
	return cell == "-" || ok && line != "" && strings.Trim(line, "0123456789") == ""
}

// quoteCSV quotes a cell where encoding/csv would. It also quotes a cell with a semicolon, for which
// encoding/csv has no option.
func quoteCSV(cell string) string {
	const endOfData = `\.` // PostgreSQL's end-of-data marker
	startsWithSpace := strings.IndexFunc(cell, unicode.IsSpace) == 0
	if startsWithSpace || cell == endOfData || strings.ContainsAny(cell, ",;\"\r\n") {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}
