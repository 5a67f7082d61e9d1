package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns text with its control characters, newline and tab aside,
// written out as escapes. A carriage return at the end of a line is dropped.
func Printable(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool { return r != '\n' && r != '\t' && IsControl(r) })
}

// OneLine returns text with all its control characters written out as escapes.
func OneLine(text string) string { return escape(text, IsControl) }

// IsControl reports whether r must not reach a terminal bare. That takes in the
// characters that reorder text, break its lines or hide some in it, since they
// can make a command read as another.
func IsControl(r rune) bool {
	if r < 0x61c {
		return unicode.IsControl(r)
	}
	isTag := 0xe0000 <= r && r <= 0xe007f
	return unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || isTag
}

func escape(text string, unsafe func(rune) bool) string {
	ascii := 0
	for ascii < len(text) && (' ' <= text[ascii] && text[ascii] <= '~' || text[ascii] < ' ' && !unsafe(rune(text[ascii]))) {
		ascii++
	}
	if !strings.ContainsFunc(text[ascii:], unsafe) && utf8.ValidString(text[ascii:]) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// WithoutColors drops the codes that colour a command's output, which would only be
// clutter as escapes. Any other code stays, to be shown.
func WithoutColors(text string) string {
	var b strings.Builder
	for {
		before, code, found := strings.Cut(text, "\x1b[")
		if !found && b.Len() == 0 {
			return text
		}
		b.WriteString(before)
		if !found {
			return b.String()
		}
		rest, isColor := strings.CutPrefix(strings.TrimLeft(code, "0123456789;"), "m")
		if !isColor {
			b.WriteString("\x1b[")
			rest = code
		}
		text = rest
	}
}
