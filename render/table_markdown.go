package render

import (
	"io"
	"strings"
)

// WriteMarkdown writes the table for GitHub. It ends with a blank line, so that
// more can be appended to the same file.
func (t *Table) WriteMarkdown(w io.Writer) error {
	if t.rows == 0 {
		return nil
	}
	out := sink{w: w}
	row := func(cell func(*column) string) {
		for _, c := range t.columns {
			out.print("| ", cell(c), " ")
		}
		out.print("|\n")
	}
	row(func(c *column) string { return c.title })
	row(func(c *column) string {
		if c.kind == number {
			return "---:"
		}
		return "---"
	})
	inert := markdownEscaper()
	for i := range t.rows {
		row(func(c *column) string {
			if c.kind == label || c.kind == path {
				return inert.Replace(c.cells[i])
			}
			return c.cells[i]
		})
	}
	if t.hasFooter() {
		row(func(c *column) string {
			if c.footer == "" {
				return ""
			}
			return "**" + c.footer + "**"
		})
	}
	for _, note := range t.notes() {
		out.print("\n", note, "\n")
	}
	out.print("\n")
	return out.err
}

// markdownEscaper keeps text from ending its cell, or from becoming markup,
// HTML, a link, an emoji or a mention.
func markdownEscaper() *strings.Replacer {
	// GitHub finds mentions after it has undone escapes, so those get a word joiner.
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "www.", `www\.`, "@", "@&#8288;", "#", "#&#8288;"}
	for _, c := range "\\|`*_~[]!$:" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	return strings.NewReplacer(pairs...)
}
