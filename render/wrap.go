package render

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A wrapper breaks streamed text between words. It holds nothing back, so it
// must place a word before it knows how long the word will be.
type wrapper struct {
	column int
	out    strings.Builder
}

// mayGrow is the room kept for a word that the next piece may continue.
const mayGrow = 6

// fit returns piece with newlines added. The last column stays empty, because terminals disagree on
// where the cursor is once that column is filled.
func (w *wrapper) fit(piece string, width int) string {
	width = max(width-1, 2)
	w.out.Reset()
	for piece = strings.ReplaceAll(piece, "\t", "    "); piece != ""; {
		if piece[0] == '\n' {
			w.newline()
			piece = piece[1:]
			continue
		}
		rest := strings.TrimLeft(piece, " ")
		spaces, word := piece[:len(piece)-len(rest)], rest
		need := mayGrow
		if end := strings.IndexAny(rest, " \n"); end >= 0 {
			word, need = rest[:end], 0
		}
		piece = rest[len(word):]

		// A word wider than half a line is not moved down. It starts on this line, and is broken at the
		// edge.
		size := ansi.StringWidth(word)
		if spaces != "" && w.column > 0 && size > 0 && size <= width/2 && w.column+len(spaces)+size+need > width {
			w.newline()
			spaces = ""
		}
		w.put(spaces+word, width)
	}
	return w.out.String()
}

func (w *wrapper) put(text string, width int) {
	for text != "" {
		character, size := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(character):]
		if w.column+size > width {
			w.newline()
			if character == " " {
				continue
			}
		}
		w.out.WriteString(character)
		w.column += size
	}
}

func (w *wrapper) newline() {
	w.out.WriteByte('\n')
	w.column = 0
}
