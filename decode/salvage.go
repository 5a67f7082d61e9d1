package decode

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode/internal/agents"
	"github.com/cstream/cstream/decode/scan"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A salvager is what a block needs for lines that are not just one JSON object.
type salvager struct {
	scanner  scan.Scanner
	salvaged rawjson.Tree
	several  []byte // unless nil, valid values of the current line, which the scanner is among
}

// salvage deals with a line that is not just one JSON object. It may be blank,
// several values, events behind a prefix, damaged, or prose.
func (b *block) salvage(line []byte) {
	line = b.withoutEscapeCodes(bytes.TrimPrefix(line, []byte("\ufeff")))
	text := bytes.Trim(line, " \t\r")
	err := b.validate(text)
	if err == nil && (b.verbatim || len(text) == 0 || bytes.ContainsAny(text[:1], `{["`)) && !b.isPrefix(text) {
		b.takeSeveral(text)
		return
	}
	start := objectStart(text)
	if start > 0 && !errors.Is(err, scan.ErrTooDeep) {
		err = b.validate(text[start:])
		if err == nil && b.salvagePrefixed(text[:start], text[start:]) {
			return
		}
	}
	if damage := b.damage(text, start, err); damage != nil {
		b.addFault(damage)
		// Where logs were joined and one was torn, the next one starts on this line.
		var next []byte
		for _, entry := range agents.All {
			if start := bytes.LastIndex(text, []byte(entry.Dialect.Opening())); start > 0 && b.validate(text[start:]) == nil {
				next = text[start:]
			}
		}
		b.takeSeveral(next)
		return
	}
	b.Begin(b.line, bytes.TrimRight(line, "\r"))
	b.Add(wire.NonJSONLine)
}

// isPrefix reports whether text starts with something such as [1] before an object.
func (b *block) isPrefix(text []byte) bool {
	return !b.verbatim && len(text) > 0 && text[0] != '{' && len(b.firstValue(text)) < len(text)
}

// salvagePrefixed takes valid JSON behind a prefix, unless the whole is prose
// that quotes an error.
func (b *block) salvagePrefixed(prefix, values []byte) bool {
	typed := b.salvaged.Parse(b.firstValue(values)).Get("type").IsString()
	switch {
	case !typed && (isFragment(prefix) || isBinary(prefix) || speaksOfError(prefix)):
		return false
	case isBinary(prefix):
		b.addFault(ErrBinary)
	case isFragment(prefix):
		b.addFault(ErrFragment)
	}
	b.takeSeveral(values)
	return true
}

// damage tells a broken event from prose, for which it returns nil. The line's
// first object, if any, begins at start, and err is what is wrong with that.
func (b *block) damage(text []byte, start int, err error) error {
	cutShort := errors.Is(err, scan.ErrCutShort) || errors.Is(err, scan.ErrUnclosed)
	before, after := text, []byte(nil)
	if start > 0 {
		if quoted := b.firstValue(text[start:]); quoted != nil {
			before, after = text[:start], text[start+len(quoted):]
		}
	}
	switch {
	case text[0] == '{', errors.Is(err, scan.ErrTooDeep), cutShort && (b.verbatim || start > 0):
		return cmp.Or(err, scan.ErrSyntax)
	case isBinary(text):
		return ErrBinary
	case isFragment(before), isFragment(after):
		return ErrFragment
	case bytes.Contains(text, []byte(`{"type"`)):
		return cmp.Or(err, scan.ErrSyntax)
	}
	return nil
}

// validate checks that text is a row of JSON values.
func (b *block) validate(text []byte) error {
	b.scanner.Reset(text)
	for !b.scanner.AtEnd() {
		b.scanner.Skip()
	}
	return b.scanner.Err()
}

// firstValue returns the JSON value that text starts with, or nil.
func (b *block) firstValue(text []byte) []byte {
	b.scanner.Reset(text)
	b.scanner.Skip()
	if b.scanner.Err() != nil {
		return nil
	}
	return text[:b.scanner.Offset()]
}

// takeSeveral starts on a row of valid values, which may be empty.
func (b *block) takeSeveral(values []byte) {
	if b.scanner.Reset(values); !b.scanner.AtEnd() {
		b.several = values
	}
}

// nextOfSeveral decodes the next of them.
func (b *block) nextOfSeveral() {
	start := b.scanner.Offset()
	b.scanner.Skip()
	v := b.salvaged.Parse(b.several[start:b.scanner.Offset()])
	if b.scanner.AtEnd() {
		b.several = nil
	}
	isList := false
	for element := range v.Elements() {
		isList = isList || !b.verbatim && element.Get("type").IsString()
		if isList {
			b.addValue(element)
		}
	}
	if !isList {
		b.addValue(v)
	}
}

// objectStart finds the first brace that a key follows. Later ones are not
// tried: in a damaged event they are its content blocks, which have a type too.
func objectStart(line []byte) int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(line[i:], '{')
		if n < 0 {
			return -1
		}
		i += n
		if bytes.HasPrefix(bytes.TrimLeft(line[i+1:], " \t"), []byte{'"'}) {
			return i
		}
	}
}

// withoutEscapeCodes strips a terminal's codes from line. One inside a string
// stays, as damage, since stripping it could eat some of the text.
func (b *block) withoutEscapeCodes(line []byte) []byte {
	if bytes.IndexByte(line, ansi.ESC) < 0 {
		return line
	}
	if start := objectStart(line); start >= 0 && errors.Is(b.validate(line[start:]), scan.ErrControl) {
		return line
	}
	return []byte(ansi.Strip(string(line)))
}
