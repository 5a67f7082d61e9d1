package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// rewrite returns a printable message as Markdown that is safe to post. No markup
// is copied: it is written anew from the tree, with all text quoted. So the result
// is safe even where goldmark and GitHub would read the message differently.
func rewrite(message string) string {
	r := rewriter{source: []byte(message)}
	return r.blocks(parseMessage(r.source))
}

type rewriter struct{ source []byte }

func (r rewriter) blocks(parent ast.Node) string {
	var b strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch {
		case b.Len() == 0:
		case isTightSublist(n):
			b.WriteString("\n")
		default:
			b.WriteString("\n\n")
		}
		b.WriteString(r.block(n))
	}
	return b.String()
}

// isTightSublist reports whether n is a list that can follow its item's text
// with no blank line.
func isTightSublist(n ast.Node) bool {
	list, isList := n.(*ast.List)
	return isList && n.PreviousSibling().Kind() == ast.KindTextBlock && (!list.IsOrdered() || list.Start == 1)
}

func (r rewriter) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Heading:
		return strings.Repeat("#", n.Level) + " " + r.line(n, false)
	case *ast.ThematicBreak:
		return "___"
	case *ast.CodeBlock:
		return fence("", r.code(n))
	case *ast.FencedCodeBlock:
		return fence(string(n.Language(r.source)), r.code(n))
	case *ast.Blockquote:
		return indent(r.blocks(n), "> ", "> ")
	case *ast.List:
		return r.list(n)
	case *gfm.Table:
		return r.table(n)
	}
	// An empty paragraph would leave its list item, or the one before it, open.
	return cmp.Or(quoteLineStarts(r.inlines(n, false)), "&nbsp;")
}

func (r rewriter) code(n ast.Node) string {
	return strings.TrimSuffix(string(n.Lines().Value(r.source)), "\n")
}

func (r rewriter) list(list *ast.List) string {
	const maxNumber = 999_999_999 // a longer one starts no item
	var items []string
	for n := list.FirstChild(); n != nil; n = n.NextSibling() {
		marker := string(list.Marker) + " "
		if list.IsOrdered() {
			marker = strconv.Itoa(min(list.Start+len(items), maxNumber)) + marker
		}
		items = append(items, indent(cmp.Or(r.blocks(n), "&nbsp;"), marker, strings.Repeat(" ", len(marker))))
	}
	if list.IsTight {
		return strings.Join(items, "\n")
	}
	return strings.Join(items, "\n\n")
}

func (r rewriter) table(table *gfm.Table) string {
	dashes := map[gfm.Alignment]string{gfm.AlignNone: "---", gfm.AlignLeft: ":--", gfm.AlignRight: "--:", gfm.AlignCenter: ":-:"}
	var rule, rows []string
	for _, alignment := range table.Alignments {
		rule = append(rule, dashes[alignment])
	}
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, r.line(cell, true))
		}
		rows = append(rows, tableRow(cells))
		if row == table.FirstChild() {
			rows = append(rows, tableRow(rule))
		}
	}
	return strings.Join(rows, "\n")
}

func tableRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

func indent(text, first, rest string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}

func (r rewriter) line(parent ast.Node, enclosed bool) string {
	return strings.ReplaceAll(r.inlines(parent, enclosed), "\n", " ")
}

// inlines writes the children of a node. They are enclosed in a table's cell or
// a link's label, whose end GitHub may find before it looks for code spans.
func (r rewriter) inlines(parent ast.Node, enclosed bool) string {
	// Neighbouring texts are quoted as one, since an address may span them.
	var b, pending strings.Builder
	flush := func() {
		b.WriteString(quoteText(pending.String()))
		pending.Reset()
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.String:
			pending.Write(n.Value)
		case *ast.Text:
			pending.WriteString(plainText(n.Value(r.source)))
			if n.HardLineBreak() && !enclosed {
				flush()
				b.WriteString("\\\n")
			} else if n.SoftLineBreak() || n.HardLineBreak() {
				flush()
				b.WriteString("\n")
			}
		default:
			flush()
			b.WriteString(r.inline(n, enclosed, strings.HasSuffix(b.String(), "`")))
		}
	}
	flush()
	return b.String()
}

func (r rewriter) inline(n ast.Node, enclosed, afterBacktick bool) string {
	switch n := n.(type) {
	case *ast.CodeSpan:
		code := r.spanText(n)
		if afterBacktick || enclosed && strings.ContainsAny(code, "|[]") {
			return codeElement(code)
		}
		return codeSpan(code)
	case *ast.Emphasis:
		return surround(r.inlines(n, enclosed), strings.Repeat("*", n.Level))
	case *gfm.Strikethrough:
		return surround(r.inlines(n, enclosed), "~~")
	case *ast.Link:
		return "[" + r.line(n, true) + "](" + string(n.Destination) + ")"
	case *gfm.TaskCheckBox:
		if n.IsChecked {
			return "[x] "
		}
		return "[ ] "
	}
	return " "
}

func (r rewriter) spanText(span *ast.CodeSpan) string {
	var b strings.Builder
	for n := span.FirstChild(); n != nil; n = n.NextSibling() {
		b.Write(n.(*ast.Text).Value(r.source))
	}
	return strings.ReplaceAll(b.String(), "\n", " ")
}

// surround puts marks around text, but not so that they could start a list, a
// rule or a fence.
func surround(text, mark string) string {
	text = strings.Trim(text, " \n")
	switch {
	case text == "":
		return " "
	case mark == "~~" && strings.HasPrefix(text, mark):
		return text
	}
	return mark + text + mark
}
