package decode

import "bytes"

// An unfolder turns JSON documents, such as the output of `jq .` or `jq -s .`,
// back into lines. It puts each document on the line where it began, followed
// by the newlines that it held, so that line numbers stay true. It only counts
// brackets: validation comes later, as for any line.
//
// If the input's first value is an object on one line, it changes nothing after that.
type unfolder struct {
	keepArrays bool // an array is one value, not a list of events
	out        []byte

	byLines, byDocuments bool // what the first value showed

	bracket bool // a top-level [ waits to be told from a prefix such as [agent]
	list    bool // inside a top-level array of objects
	prose   bool // the current line is no JSON
	started bool // the current line has had more than indentation
	indent  int  // of the current line

	doc document
}

// document is the state of the open document, or zero between two.
type document struct {
	depth, indent, newlines   int
	opener, last              byte
	inString, escaped, hasKey bool
}

// unfold returns the next part of the input as lines, on loan until the next call.
func (u *unfolder) unfold(text []byte) []byte {
	if u.byLines {
		return text
	}
	u.out = u.out[:0]
	for len(text) > 0 && !u.byLines {
		size := 1
		if u.prose && text[0] != '\n' { // every line of a log with prefixes is, so take it whole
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
		if u.doc.depth > 0 && u.startsAfresh(c) {
			u.endDocument()
		}
		u.started = true
		if u.doc.depth > 0 {
			u.inside(c)
		} else {
			u.between(c)
		}
	}
}

func (u *unfolder) newline() {
	u.prose, u.started, u.indent = false, false, 0
	if u.doc.depth == 0 || u.doc.inString && u.doc.newlines == 0 {
		u.out, u.doc = append(u.out, '\n'), document{}
		return
	}
	// Like the newline, this is white space between values and a fault in a string.
	u.out = append(u.out, '\t')
	u.doc.newlines++
	u.doc.inString, u.doc.escaped = false, false
}

// startsAfresh reports whether c begins the next document although the open
// one has not closed, so that one damaged document does not take the rest.
func (u *unfolder) startsAfresh(c byte) bool {
	element := u.doc.opener == '[' && (u.doc.last == '[' || u.doc.last == ',')
	return c == '{' && !u.started && u.indent <= u.doc.indent && !element
}

func (u *unfolder) inside(c byte) {
	u.out, u.doc.last = append(u.out, c), c
	switch c {
	case '"':
		u.doc.inString, u.doc.hasKey = true, u.doc.opener == '{'
	case '{', '[':
		u.doc.depth++
	case '}', ']':
		u.doc.depth--
		if u.doc.depth == 0 {
			u.byDocuments = u.byDocuments || u.list || u.doc.newlines > 0
			u.byLines = !u.byDocuments && u.doc.hasKey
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

func (u *unfolder) between(c byte) {
	afterBracket := u.bracket
	u.bracket = false
	switch {
	case c == '{' || c == '[' && u.keepArrays:
		u.list = u.list || afterBracket
		u.doc = document{opener: c, indent: u.indent}
		u.inside(c)
	case afterBracket:
		u.out, u.prose = append(u.out, '[', c), true
	case c == '[':
		u.bracket = true
	case u.list && (c == ',' || c == ']'):
		u.out, u.list = append(u.out, ' '), c == ','
	default:
		u.out, u.prose = append(u.out, c), true
	}
}
