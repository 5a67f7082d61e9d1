package report

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// messageParser has no parsers for HTML, link references or footnotes, so all
// of those stay text.
var messageParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](boundedBlocks{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized[parser.BlockParser](boundedBlocks{parser.NewATXHeadingParser()}, 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized[parser.BlockParser](boundedBlocks{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewParagraphParser(), 900),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 200),
			util.Prioritized(parser.NewLinkParser(), 300),
			util.Prioritized(parser.NewAutoLinkParser(), 400),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](boundedParagraphs{}, 100)), // before tables
		parser.WithExtensions(
			extension.NewTableParser(), extension.NewTaskListItemParser(), extension.NewStrikethroughParser(),
			extension.NewLinkifyParser(extension.WithAllowedProtocols([]string{"http:", "https:"})),
		),
	)
})

// parseMessage parses a message, which must be printable, into a tree that is safe to show. The tree has
// no HTML and no images, and its only links are to web and mail addresses.
func parseMessage(source []byte) ast.Node {
	if isTooLarge(source) {
		document := ast.NewDocument()
		document.AppendChild(plainBlock(string(source)))
		return document
	}
	document := messageParser().Parse(source)
	sanitize(document, source, false)
	return document
}

// sanitize replaces the links and images under parent with safe links or with text, and demotes
// headings.
func sanitize(parent ast.Node, source []byte, inLink bool) {
	for n := parent.FirstChild(); n != nil; {
		next := n.NextSibling()
		switch n := n.(type) {
		case *ast.Link:
			relink(n, n.Destination.Value(source), source, inLink)
		case *ast.Image:
			relink(n, n.Destination.Value(source), source, inLink)
		case *ast.AutoLink:
			address, label := n.Destination.Value(source), n.Label.Value(source)
			if !isLinkable(address) {
				label = "<" + label + ">" // such as <std::vector>
			}
			if strings.HasPrefix(address, "mailto:") && !strings.HasPrefix(label, "mailto:") {
				address = "" // a bare user@host may not be a mail address, so do not link it
			}
			n.AppendChild(ast.NewText(literal(label)))
			relink(n, address, source, inLink)
		case *ast.Heading:
			n.Level = min(n.Level+3, 6) // below the report's own headings
			sanitize(n, source, inLink)
		default:
			sanitize(n, source, inLink)
		}
		n = next
	}
}

// relink replaces a link or image with a plain link. If the address is not allowed, or the node is
// inside another link, only the label remains.
func relink(old ast.Node, address string, source []byte, inLink bool) {
	allowed := !inLink && isLinkable(address)
	sanitize(old, source, inLink || allowed)
	if !old.HasChildren() {
		old.AppendChild(ast.NewText(literal(address)))
	}
	parent := old.Parent()
	link := ast.NewLink(literal(percentEncode(address)))
	for old.HasChildren() {
		if allowed {
			link.AppendChild(old.FirstChild())
		} else {
			parent.InsertBefore(old, old.FirstChild())
		}
	}
	if allowed {
		parent.InsertBefore(old, link)
	}
	parent.RemoveChild(old)
}

func isLinkable(address string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(address), ":")
	return found && (scheme == "http" || scheme == "https" || scheme == "mailto")
}

// literal returns a value in which backslashes and entities mean nothing.
func literal(value string) text.SingleLineValue {
	return text.NewSingleLineValueFromString(value, text.IdentityDecoder)
}

func plainBlock(content string) ast.Node {
	return ast.NewCodeBlock(ast.CodeBlockKindIndented, text.NewLinesFromString(content))
}
