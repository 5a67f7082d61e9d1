package render

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// A page lays out paragraphs and lists, with a blank line between any two. A paragraph arrives in
// pieces. Its leading blank lines and trailing white space are dropped, however it was split.
type page struct {
	display.Sink
	// writeText, if set, writes a paragraph's text instead of Sink.Write.
	writeText func(text []byte)

	used, inParagraph, inList bool
	space                     []byte // white space, held back until text follows it
}

// text adds a piece to the open paragraph, or starts a paragraph.
func (p *page) text(piece []byte) {
	body := piece
	if n := len(body); n > 0 && (body[n-1] <= ' ' || body[n-1] >= utf8.RuneSelf) {
		body = bytes.TrimRightFunc(body, unicode.IsSpace)
	}
	if len(body) == 0 {
		p.space = append(p.space, piece...)
		return
	}
	trailing := piece[len(body):]
	if len(p.space) > 0 {
		p.space = append(p.space, body...)
		body = p.space
	}
	if !p.inParagraph {
		body = dedup.TrimBlankLines(body)
		p.begin()
		p.inParagraph = true
	}
	if p.writeText != nil {
		p.writeText(body)
	} else {
		p.Write(body)
	}
	p.space = append(p.space[:0], trailing...)
}

// line adds a line to the open list, or starts a list.
func (p *page) line(text string) {
	p.endParagraph()
	if !p.inList {
		p.begin()
		p.inList = true
	}
	p.Print(text, "\n")
}

func (p *page) endParagraph() {
	if p.inParagraph {
		p.Print("\n")
	}
	p.inParagraph, p.space = false, p.space[:0]
}

func (p *page) endList() { p.inList = false }

func (p *page) begin() {
	if p.used {
		p.Print("\n")
	}
	p.used, p.inList = true, false
}
