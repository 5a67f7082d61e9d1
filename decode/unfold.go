package decode

import "bytes"

// An unfolder turns indented JSON documents, such as the output of `jq .` or `jq -s .`, back into one
// line each. It puts each document on the line where it began, followed by the newlines that the
// document contained, so that line numbers do not change. It only counts brackets. Validation comes
// later, as for any line.
//
// If the input's first value is an object on one line, the input is taken for NDJSON and the
// rest of it passes through unchanged.
type unfolder struct {
	keepArrays bool // an array is one value, not a list of events
	out        []byte

	isNDJSON, isDocuments bool // the input's format, once its first value has shown it

	pendingBracket bool // the last token was a top-level [, which may begin a list or a prefix such as [agent]
	inList         bool // inside a top-level array of objects
	inProse        bool // the current line is not JSON
	started        bool // the current line has had more than indentation
	indent         int  // the indentation of the current line

	doc document
}

// document is the state of the open document. It is zero between documents.
type document struct {
	depth, indent, newlines   int
	opener, last              byte
	inString, escaped, hasKey bool
}

// unfold converts the next part of the input to lines. The result is valid until the next
// call.
func (u *unfolder) unfold(text []byte) []byte {
	if u.isNDJSON {
		return text
	}
	u.out = u.out[:0]
	for len(text) > 0 && !u.isNDJSON {
		line, _, hasNewline := bytes.Cut(text, []byte{'\n'})
		done := u.stepThrough(line)
		if text = text[done:]; done == len(line) && hasNewline && !u.isNDJSON {
			u.newline()
			text = text[1:]
		}
	}
	u.out = append(u.out, text...)
	return u.out
}

// stepThrough processes text that has no newline, and returns how many bytes it consumed. It stops
// early once the input has proved to be NDJSON. Prose and strings are copied in bulk.
func (u *unfolder) stepThrough(line []byte) (i int) {
	for i < len(line) && !u.isNDJSON {
		size := 1
		switch {
		case u.doc.inString:
			size = u.stringSize(line[i:])
			u.out = append(u.out, line[i:i+size]...)
		case u.inProse:
			size, u.out = len(line)-i, append(u.out, line[i:]...)
		default:
			u.step(line[i])
		}
		i += size
	}
	return i
}

// stringSize returns how many bytes of text belong to the open string, its closing quote included.
func (u *unfolder) stringSize(text []byte) int {
	start := 0
	if u.doc.escaped {
		start, u.doc.escaped = 1, false
	}
	for start < len(text) {
		end := len(text)
		if quote := bytes.IndexByte(text[start:], '"'); quote >= 0 {
			end = start + quote
		}
		isEscaped := false
		for i := end - 1; i >= start && text[i] == '\\'; i-- {
			isEscaped = !isEscaped
		}
		if end == len(text) {
			u.doc.escaped = isEscaped
		} else if !isEscaped {
			u.doc.inString = false
			return end + 1
		}
		start = end + 1
	}
	return len(text)
}

func (u *unfolder) step(c byte) {
	switch c {
	case ' ', '\t', '\r':
		u.out = append(u.out, c)
		if !u.started {
			u.indent++
		}
	default:
		if u.doc.depth > 0 && u.startsNextDocument(c) {
			u.endDocument()
		}
		u.started = true
		if u.doc.depth > 0 {
			u.stepInDocument(c)
		} else {
			u.stepBetweenDocuments(c)
		}
	}
}

func (u *unfolder) newline() {
	u.inProse, u.started, u.indent = false, false, 0
	if u.doc.depth == 0 || u.doc.inString && u.doc.newlines == 0 {
		u.out, u.doc = append(u.out, '\n'), document{}
		return
	}
	// A tab replaces the newline because JSON treats both alike: as white space between
	// values, and as an error inside a string.
	u.out = append(u.out, '\t')
	u.doc.newlines++
	u.doc.inString, u.doc.escaped = false, false
}

// startsNextDocument reports whether c begins the next document although the open document has
// not closed. This keeps one damaged document from swallowing the rest of the input.
func (u *unfolder) startsNextDocument(c byte) bool {
	element := u.doc.opener == '[' && (u.doc.last == '[' || u.doc.last == ',')
	return c == '{' && !u.started && u.indent <= u.doc.indent && !element
}

func (u *unfolder) stepInDocument(c byte) {
	u.out, u.doc.last = append(u.out, c), c
	switch c {
	case '"':
		u.doc.inString, u.doc.hasKey = true, u.doc.opener == '{'
	case '{', '[':
		u.doc.depth++
	case '}', ']':
		u.doc.depth--
		if u.doc.depth == 0 {
			u.isDocuments = u.isDocuments || u.inList || u.doc.newlines > 0
			u.isNDJSON = !u.isDocuments && u.doc.hasKey
			u.endDocument()
		}
	}
}

func (u *unfolder) endDocument() {
	for range u.doc.newlines {
		u.out = append(u.out, '\n')
	}
	u.doc = document{}
}

func (u *unfolder) stepBetweenDocuments(c byte) {
	afterBracket := u.pendingBracket
	u.pendingBracket = false
	switch {
	case c == '{' || c == '[' && u.keepArrays:
		u.inList = u.inList || afterBracket
		u.doc = document{opener: c, indent: u.indent}
		u.stepInDocument(c)
	case afterBracket:
		u.out, u.inProse = append(u.out, '[', c), true
	case c == '[':
		u.pendingBracket = true
	case u.inList && (c == ',' || c == ']'):
		u.out, u.inList = append(u.out, ' '), c == ','
	default:
		u.out, u.inProse = append(u.out, c), true
	}
}
