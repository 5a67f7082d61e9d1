package display

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Look is a colour or weight of text, as an SGR parameter.
type Look string

// The looks that the views use.
const (
	Plain  Look = ""
	Bold   Look = "1"
	Dim    Look = "2"
	Red    Look = "31"
	Green  Look = "32"
	Yellow Look = "33"
	Blue   Look = "34"
	Cyan   Look = "36"
)

// Paint wraps text in the escape codes for l if color is set, and otherwise returns it
// unchanged.
func (l Look) Paint(color bool, text string) string {
	if !color || l == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(l) + "m" + text + "\x1b[m"
}

// Clip truncates text to width columns, with an ellipsis at the end if it was too wide.
func Clip(text string, width int) string {
	if len(text) <= width {
		return text
	}
	return ansi.Truncate(text, max(width, 0), "…")
}

// ClipStart is like Clip, but keeps the end of text, which is the most useful part of a path.
func ClipStart(text string, width int) string {
	excess := ansi.StringWidth(text) - width
	if excess <= 0 {
		return text
	}
	// If the cut falls inside a wide character, TruncateLeft keeps the character, and the result is
	// one column too wide.
	if end := ansi.TruncateLeft(text, excess+1, "…"); ansi.StringWidth(end) <= width {
		return end
	}
	return ansi.TruncateLeft(text, excess+2, "…")
}

// Pad appends spaces to text until it is width columns wide.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}
