package display

import "unicode/utf8"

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
