package display

import "unicode/utf8"

// Head returns the longest start of text that has at most limit bytes.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Short is Head, with an ellipsis in place of what is left out.
func Short(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Head(text, limit) + "…"
}
