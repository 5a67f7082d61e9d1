package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns text with its control characters, newline and tab aside,
// written out as escapes. A carriage return at the end of a line is dropped.
func Printable(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool { return r != '\n' && r != '\t' && isControl(r) })
}

// OneLine returns text with all its control characters written out as escapes.
func OneLine(text string) string { return escape(text, isControl) }

// isControl also takes in the characters that reorder text, which can make a
// command read as another.
func isControl(r rune) bool {
	return unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

func escape(text string, unsafe func(rune) bool) string {
	ascii := 0
	for ascii < len(text) && ' ' <= text[ascii] && text[ascii] <= '~' {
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
