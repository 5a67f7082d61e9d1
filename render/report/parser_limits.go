package report

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// goldmark's running time is quadratic in the nesting of blocks, in the number of marks in a
// paragraph (see countMarks) and in the number of escaped pipes in a message. These limits keep
// it linear. Text that exceeds them is still shown, as plain text.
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

// boundedBlocks refuses to open a block that is nested too deeply, or whose line has too many
// marks.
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

// boundedParagraphs turns a paragraph into a code block if it has too many marks. It does the same
// if the paragraph, parsed as a table, would be padded to more cells than it has bytes.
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
