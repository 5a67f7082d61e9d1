package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
)

// rewrite returns a printable message as Markdown that is safe to post. It copies no markup, but
// generates new markup from the parsed tree and escapes all text. The result is therefore safe even
// where goldmark and GitHub would parse the message differently.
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
	outer, inList := n.Parent().Parent().(*ast.List)
	inTightList := inList && outer.IsTight
	return isList && inTightList && n.PreviousSibling().Kind() == ast.KindParagraph && (!list.IsOrdered() || list.Start == 1)
}

func (r rewriter) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Heading:
		return strings.Repeat("#", n.Level) + " " + r.line(n, false)
	case *ast.ThematicBreak:
		return "___"
	case *ast.CodeBlock:
		language, _ := n.Language(r.source)
		return fence(language, strings.TrimSuffix(n.Value.Str(r.source), "\n"))
	case *ast.Blockquote:
		return indent(r.blocks(n), "> ", "> ")
	case *ast.List:
		return r.list(n)
	case *gfm.Table:
		return r.table(n)
	}
	// An empty paragraph would leave its list item, or the previous item, open. So write &nbsp; instead.
	return cmp.Or(quoteLineStarts(r.inlines(n, false)), "&nbsp;")
}

func (r rewriter) list(list *ast.List) string {
	const maxNumber = 999_999_999 // a longer number does not start a list item
	var items []string
	for n := list.FirstChild(); n != nil; n = n.NextSibling() {
		marker := string(list.Marker) + " "
		if list.IsOrdered() {
			marker = strconv.Itoa(min(list.Start+len(items), maxNumber)) + marker
		}
		items = append(items, indent(checkBox(n)+cmp.Or(r.blocks(n), "&nbsp;"), marker, strings.Repeat(" ", len(marker))))
	}
	if list.IsTight {
		return strings.Join(items, "\n")
	}
	return strings.Join(items, "\n\n")
}

func checkBox(item ast.Node) string {
	status, _ := extension.TaskStatusOf(item)
	return map[extension.TaskStatus]string{extension.TaskStatusActive: "[ ] ", extension.TaskStatusCompleted: "[x] "}[status]
}

func (r rewriter) table(table *gfm.Table) string {
	dashes := map[gfm.Alignment]string{gfm.AlignNone: "---", gfm.AlignLeft: ":--", gfm.AlignRight: "--:", gfm.AlignCenter: ":-:"}
	header := table.FirstChild()
	var rule []string
	for cell := range header.Children() {
		rule = append(rule, dashes[cell.(*gfm.TableCell).Alignment])
	}
	rows := []string{r.row(header), tableRow(rule)}
	if body := header.NextSibling(); body != nil {
		for row := range body.Children() {
			rows = append(rows, r.row(row))
		}
	}
	return strings.Join(rows, "\n")
}

func (r rewriter) row(row ast.Node) string {
	var cells []string
	for cell := range row.Children() {
		cells = append(cells, r.line(cell, true))
	}
	return tableRow(cells)
}

func tableRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

func indent(text, first, rest string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}

func (r rewriter) line(parent ast.Node, enclosed bool) string {
	return strings.ReplaceAll(r.inlines(parent, enclosed), "\n", " ")
}

// inlines returns the children of a node as Markdown. enclosed means that they are in a table cell
// or a link label, whose end GitHub may find before it looks for code spans.
func (r rewriter) inlines(parent ast.Node, enclosed bool) string {
	// Adjacent text nodes are quoted together, since a URL may span several nodes.
	var b, pending strings.Builder
	flush := func() {
		b.WriteString(quoteText(pending.String()))
		pending.Reset()
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			pending.WriteString(n.Value.Value(r.source))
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
		code := n.Value.Value(r.source)
		if afterBacktick || enclosed && strings.ContainsAny(code, "|[]") {
			return codeElement(code)
		}
		return codeSpan(code)
	case *ast.Emphasis:
		return surround(r.inlines(n, enclosed), "*")
	case *ast.Strong:
		return surround(r.inlines(n, enclosed), "**")
	case *gfm.Strikethrough:
		return surround(r.inlines(n, enclosed), "~~")
	case *ast.Link:
		return "[" + r.line(n, true) + "](" + n.Destination.Value(r.source) + ")"
	}
	return " "
}

// surround puts emphasis marks around text. It avoids results that could start a list, a horizontal
// rule or a code fence.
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
