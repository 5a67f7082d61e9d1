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

// A salvager holds the state that a block needs for lines that are not exactly one JSON
// object.
type salvager struct {
	scanner  scan.Scanner
	salvaged rawjson.Tree
	queued   []byte // the current line's valid values, or nil; the scanner is at the next value to decode
}

// salvage handles a line that is not exactly one JSON object. The line may be blank, hold
// several values, hold events behind a prefix, be damaged, or be prose (text for people, such
// as merged stderr).
func (b *block) salvage(line []byte) {
	line = b.withoutEscapeCodes(bytes.TrimPrefix(line, []byte("\ufeff")))
	text := bytes.Trim(line, " \t\r")
	err := b.validate(text)
	// A bare number, true, false or null counts as prose, unless the block is verbatim.
	mayBeValues := b.verbatim || len(text) == 0 || bytes.ContainsAny(text[:1], `{["`)
	if err == nil && mayBeValues && !b.isPrefix(text) {
		b.queueValues(text)
		return
	}
	start := objectStart(text)
	if start > 0 && !errors.Is(err, scan.ErrTooDeep) {
		err = b.validate(text[start:])
		if err == nil && b.salvagePrefixed(text[:start], text[start:]) {
			return
		}
	}
	if damage := b.diagnose(text, start, err); damage != nil {
		b.addFault(damage)
		// If a truncated log was concatenated with another log, the second log starts on this
		// line.
		var next []byte
		for _, entry := range agents.All {
			if start := bytes.LastIndex(text, []byte(entry.Dialect.Opening())); start > 0 && b.validate(text[start:]) == nil {
				next = text[start:]
			}
		}
		b.queueValues(next)
		return
	}
	b.Begin(b.line, bytes.TrimRight(line, "\r"))
	b.Add(wire.NonJSONLine)
}

// isPrefix reports whether text starts with something such as [1] before an object.
func (b *block) isPrefix(text []byte) bool {
	return !b.verbatim && len(text) > 0 && text[0] != '{' && len(b.firstValue(text)) < len(text)
}

// salvagePrefixed queues the valid JSON values that follow a prefix, and reports whether it
// did. It declines JSON that has no "type" if the prefix is damaged or mentions an error, as
// in `request failed: {"code":500}`.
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
	b.queueValues(values)
	return true
}

// diagnose returns the error for a line that is a damaged event, or nil if the line is prose.
// start is the offset of the line's first object, or -1, and err is the error from validating
// the line.
func (b *block) diagnose(text []byte, start int, err error) error {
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

// validate checks that text is a sequence of JSON values.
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

// queueValues queues a sequence of valid values, which may be empty, for nextQueuedValue.
func (b *block) queueValues(values []byte) {
	if b.scanner.Reset(values); !b.scanner.AtEnd() {
		b.queued = values
	}
}

// nextQueuedValue decodes the next queued value. An array of events is decoded element by
// element, unless the block is verbatim.
func (b *block) nextQueuedValue() {
	start := b.scanner.Offset()
	b.scanner.Skip()
	v := b.salvaged.Parse(b.queued[start:b.scanner.Offset()])
	if b.scanner.AtEnd() {
		b.queued = nil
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

// objectStart returns the offset of the first brace that is followed by a key, or -1. Callers
// do not try later objects: in a damaged event those are content blocks, which have a "type"
// too and would be mistaken for events.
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

// withoutEscapeCodes strips terminal escape codes from line. If a code is inside a JSON
// string, the line is left as it is and counts as damaged, since stripping the code could
// remove some of the text.
func (b *block) withoutEscapeCodes(line []byte) []byte {
	if bytes.IndexByte(line, ansi.ESC) < 0 {
		return line
	}
	if start := objectStart(line); start >= 0 && errors.Is(b.validate(line[start:]), scan.ErrControl) {
		return line
	}
	return []byte(ansi.Strip(string(line)))
}
