package decode

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// isFragment reports whether text, which is not valid JSON, looks like a piece of a JSON
// value. Such a piece may hold the content of any file that the agent read, so it must not be
// passed on as prose.
func isFragment(text []byte) bool {
	text = bytes.TrimRight(text, " \t")
	if len(text) < 2 {
		return false
	}
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	last := text[len(text)-1]
	// A closing brace alone or after a space does not count, since programs print an error's fields that way.
	closesTooMuch := last == '}' && text[len(text)-2] != ' ' && bytes.Count(text, []byte{'}'}) > bytes.Count(text, []byte{'{'})
	indented := last == ',' && (text[0] == '"' || has(`": `)) || has(`": "`) && (last == '"' || last == '}')
	return closesTooMuch || indented || slices.ContainsFunc([]string{`":"`, `":{`, `":[`, `","`, `"},`}, has) ||
		bytes.Count(text, []byte(`\n`)) > 3
}

// isBinary reports whether text is unreadable in one of three ways: it has control characters
// that no program prints for people, over a third of it was invalid UTF-8, or it is JSON in
// UTF-8 that was appended to a file in UTF-16.
func isBinary(text []byte) bool {
	unprintable := func(c byte) bool { return c < '\a' || '\r' < c && c < ' ' && c != '\x1b' }
	bad := bytes.Count(text, []byte("\ufffd"))
	return slices.ContainsFunc(text, unprintable) || bad > 0 && 3*bad > utf8.RuneCount(text) || isMisreadJSON(text)
}

// isMisreadJSON reports whether text is JSON in UTF-8 that was decoded as UTF-16. The three
// bytes of ":" then produce one of two rare characters, depending on their alignment.
func isMisreadJSON(text []byte) bool {
	return bytes.Count(text, []byte("\u223a"))+bytes.Count(text, []byte("\u3a22")) > 1
}

// speaksOfError reports whether text mentions an error, a warning or a failure.
func speaksOfError(text []byte) bool {
	text = bytes.ToLower(text)
	return bytes.Contains(text, []byte("error")) || bytes.Contains(text, []byte("warn")) || bytes.Contains(text, []byte("fail"))
}
