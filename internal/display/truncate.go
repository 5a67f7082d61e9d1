package display

import (
	"strings"
	"unicode/utf8"
)

// Head returns the longest prefix of text that has at most limit bytes and does not split a
// character.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Short is like Head, but adds an ellipsis if the text was truncated.
func Short(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Head(text, limit) + "…"
}

// LastLines returns the last n lines of a text that does not end with a newline.
func LastLines(text string, n int) string {
	start := len(text)
	for ; n > 0 && start >= 0; n-- {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	return text[start+1:]
}
