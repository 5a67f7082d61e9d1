package report

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// goldmark's time is quadratic in the nesting of blocks, in the marks of one
// paragraph and in the escaped pipes of a message. These bounds keep it linear.
// What goes beyond them is still shown, as plain text.
const (
	maxMessage = 256 << 10 // bytes
	maxMarks   = 2000
	maxNesting = 20 // a list and its item are two levels
)

func isTooLarge(message []byte) bool {
	return len(message) > maxMessage || bytes.Count(message, []byte(`\|`)) > maxMarks
}

// countMarks counts the characters at which inline parsers search ahead.
func countMarks(line []byte) (marks int) {
	for _, c := range line {
		switch c {
		case '[', ']', '(', '<', '*', '_', '~', '`':
			marks++
		}
	}
	return marks
}

// boundedBlocks opens no block that is too deep, or whose line has too many marks.
type boundedBlocks struct{ parser.BlockParser }

func (b boundedBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	line, _ := reader.PeekLine()
	if depth > maxNesting || countMarks(line) > maxMarks {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

// boundedParagraphs makes a code block of a paragraph that has too many marks,
// or that as a table would be padded to more cells than it has bytes.
type boundedParagraphs struct{}

func (boundedParagraphs) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	content := text.NewLinesFromSegments(paragraph.Source()).Bytes(reader.Source())
	columns := 0
	for line := range bytes.Lines(content) {
		columns = max(columns, bytes.Count(line, []byte("|")))
	}
	if countMarks(content) <= maxMarks && columns*len(paragraph.Source()) <= len(content) {
		return
	}
	paragraph.Parent().ReplaceChild(paragraph, plainBlock(string(content)))
}
