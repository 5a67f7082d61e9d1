package table

import (
	"io"
	"strings"
	"sync"
)

// WriteMarkdown writes the table for GitHub, with its Text and Path cells
// escaped. It ends with a blank line, so that more can be appended to the file.
func (t *Table) WriteMarkdown(w io.Writer) error {
	if len(t.Rows) == 0 {
		return nil
	}
	var titles, rules []string
	for _, c := range t.Columns {
		rule := "---"
		if c.Kind == Number {
			rule = "---:"
		}
		titles = append(titles, c.Title)
		rules = append(rules, rule)
	}
	lines := []string{markdownRow(titles), markdownRow(rules)}
	for _, row := range t.Rows {
		lines = append(lines, markdownRow(t.escapedCells(row)))
	}
	if len(t.Footer) > 0 {
		lines = append(lines, markdownRow(boldCells(t.Footer)))
	}
	blocks := append([]string{strings.Join(lines, "\n")}, t.Notes...)
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n\n")
	return err
}

func markdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

func (t *Table) escapedCells(row []string) []string {
	cells := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		cells[i] = row[i]
		if c.Kind.fromStream() {
			cells[i] = markdownEscaper().Replace(row[i])
		}
	}
	return cells
}

func boldCells(row []string) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		if cell != "" {
			cells[i] = "**" + cell + "**"
		}
	}
	return cells
}

// markdownEscaper keeps one line of text from ending its cell, or from becoming
// inline markup, HTML, a link, an emoji or a mention. It does not escape what
// has a meaning only at the start of a line, such as a list's "-".
var markdownEscaper = sync.OnceValue(func() *strings.Replacer {
	// GitHub looks for mentions after it has removed escapes, so @ and # get a word joiner instead.
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "www.", `www\.`, "@", "@&#8288;", "#", "#&#8288;"}
	for _, c := range "\\|`*_~[]!$:" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	return strings.NewReplacer(pairs...)
})
