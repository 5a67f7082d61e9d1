package decode

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/decode/scan"
)

// salvage deals with a line that is not just one JSON object. It may be blank,
// several values, events behind a prefix, damaged, or noise.
func (b *block) salvage(line []byte) {
	line = b.withoutEscapeCodes(bytes.TrimPrefix(line, []byte("\ufeff")))
	text := bytes.Trim(line, " \t\r")
	err := b.validate(text)
	if err == nil && (b.verbatim || len(text) == 0 || text[0] == '{') {
		b.several = text
		return
	}
	if start := objectStart(text); start > 0 && !errors.Is(err, scan.ErrTooDeep) {
		if err = b.validate(text[start:]); err == nil && b.startsWithEvent(text[start:]) {
			b.several = text[start:]
			return
		}
	}
	if b.damaged(text, err) {
		b.addFault(cmp.Or(err, scan.ErrSyntax))
		// Where logs were joined and one was torn, the next one starts on this line.
		if start := bytes.LastIndex(text, []byte(`{"type":"system"`)); start > 0 && b.validate(text[start:]) == nil {
			b.several = text[start:]
		}
		return
	}
	ev := b.add()
	ev.Kind, ev.Raw, ev.Detail = Noise, bytes.TrimRight(line, "\r"), &noDetail
}

// noDetail is the Detail of what is no event.
var noDetail Detail

// damaged tells a broken event from a line that never was one.
func (b *block) damaged(text []byte, err error) bool {
	cutShort := errors.Is(err, scan.ErrCutShort) || errors.Is(err, scan.ErrUnclosed)
	return text[0] == '{' ||
		bytes.Contains(text, []byte(`{"type"`)) ||
		errors.Is(err, scan.ErrTooDeep) ||
		b.verbatim && cutShort
}

// validate checks that text is a row of JSON values.
func (b *block) validate(text []byte) error {
	for b.Reset(text); !b.AtEnd(); {
		b.Skip()
	}
	return b.Err()
}

func (b *block) startsWithEvent(values []byte) bool {
	var ev Event
	b.Reset(values)
	b.event(&ev)
	return ev.Kind != Noise
}

// nextOfSeveral decodes the next value on a line that salvage has validated.
func (b *block) nextOfSeveral() {
	b.Reset(b.several)
	b.event(b.add())
	b.several = b.several[b.Offset():]
}

// objectStart finds the first brace that a key follows. Later ones are not
// tried: in a damaged event they are its content blocks, which have a type too.
func objectStart(line []byte) int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(line[i:], '{')
		if n < 0 {
			return -1
		}
		if i += n; bytes.HasPrefix(bytes.TrimLeft(line[i+1:], " \t"), []byte{'"'}) {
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
