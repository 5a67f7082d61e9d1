package report

import (
	"bufio"
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// messageParser has no parsers for HTML, link references or footnotes, so all
// of those stay text.
var messageParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 1),
			util.Prioritized(parser.NewThematicBreakParser(), 2),
			util.Prioritized(boundedBlocks{parser.NewListParser()}, 3),
			util.Prioritized(parser.NewListItemParser(), 4),
			util.Prioritized(parser.NewCodeBlockParser(), 5),
			util.Prioritized(boundedBlocks{parser.NewATXHeadingParser()}, 6),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 7),
			util.Prioritized(boundedBlocks{parser.NewBlockquoteParser()}, 8),
			util.Prioritized(parser.NewParagraphParser(), 9),
		),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 1),
			util.Prioritized(parser.NewCodeSpanParser(), 2),
			util.Prioritized(parser.NewLinkParser(), 3),
			util.Prioritized(parser.NewAutoLinkParser(), 4),
			util.Prioritized(parser.NewEmphasisParser(), 5),
			util.Prioritized(extension.NewStrikethroughParser(), 6),
			util.Prioritized(extension.NewLinkifyParser(extension.WithLinkifyAllowedProtocols([]string{"http:", "https:"})), 7),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(boundedParagraphs{}, 1),
			util.Prioritized(extension.NewTableParagraphTransformer(), 2),
		),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 1)),
	)
})

// parseMessage returns a printable message as a tree that is safe to show: it has
// no HTML and no images, and its only links are to web and mail addresses.
func parseMessage(source []byte) ast.Node {
	if isTooLarge(source) {
		document, code := ast.NewDocument(), ast.NewCodeBlock()
		code.Lines().Append(text.NewSegment(0, len(source)))
		document.AppendChild(document, code)
		return document
	}
	document := messageParser().Parse(text.NewReader(source))
	restrict(document, source, false)
	return document
}

func restrict(parent ast.Node, source []byte, inLink bool) {
	for n := parent.FirstChild(); n != nil; {
		next := n.NextSibling()
		switch n := n.(type) {
		case *ast.Link:
			relink(n, plainText(n.Destination), source, inLink)
		case *ast.Image:
			relink(n, plainText(n.Destination), source, inLink)
		case *ast.AutoLink:
			address, label := string(n.URL(source)), string(n.Label(source))
			if n.AutoLinkType == ast.AutoLinkURL && !isLinkable(address) {
				label = "<" + label + ">" // such as <std::vector>
			}
			n.AppendChild(n, rawText(label))
			relink(n, address, source, inLink)
		case *ast.Heading:
			n.Level = min(n.Level+3, 6) // below the report's own
			restrict(n, source, inLink)
		default:
			restrict(n, source, inLink)
		}
		n = next
	}
}

// relink replaces a link or image with a plain link, or else with just its label.
func relink(old ast.Node, address string, source []byte, inLink bool) {
	allowed := !inLink && isLinkable(address)
	restrict(old, source, inLink || allowed)
	if !old.HasChildren() {
		old.AppendChild(old, rawText(address))
	}
	parent := old.Parent()
	link := ast.NewLink()
	link.Destination = []byte(percentEncode(address))
	for old.HasChildren() {
		if allowed {
			link.AppendChild(link, old.FirstChild())
		} else {
			parent.InsertBefore(parent, old, old.FirstChild())
		}
	}
	if allowed {
		parent.InsertBefore(parent, old, link)
	}
	parent.RemoveChild(parent, old)
}

func isLinkable(address string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(address), ":")
	return found && (scheme == "http" || scheme == "https" || scheme == "mailto")
}

func rawText(value string) ast.Node {
	n := ast.NewString([]byte(value))
	n.SetRaw(true)
	return n
}

// plainText undoes Markdown's backslash escapes and entities.
func plainText(source []byte) string {
	var b strings.Builder
	w := bufio.NewWriterSize(&b, len(source))
	markup.DefaultWriter.Write(w, source)
	_ = w.Flush() // a Builder does not fail
	return html.UnescapeString(b.String())
}
