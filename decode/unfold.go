package decode

import "bytes"

// An unfolder turns JSON documents, such as the output of `jq .` or `jq -s .`,
// back into lines. It puts each document on the line where it began, followed
// by the newlines that it held, so that line numbers stay true. It only counts
// brackets: validation comes later, as for any line.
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
	indent         int  // of the current line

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
		size := 1
		if u.inProse && text[0] != '\n' { // copy the line at once, since in a log with prefixes every line is prose
			line, _, _ := bytes.Cut(text, []byte{'\n'})
			u.out, size = append(u.out, line...), len(line)
		} else {
			u.step(text[0])
		}
		text = text[size:]
	}
	u.out = append(u.out, text...)
	return u.out
}

func (u *unfolder) step(c byte) {
	switch {
	case c == '\n':
		u.newline()
	case u.doc.inString:
		u.out = append(u.out, c)
		u.doc.inString = c != '"' || u.doc.escaped
		u.doc.escaped = c == '\\' && !u.doc.escaped
	case c == ' ' || c == '\t' || c == '\r':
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
