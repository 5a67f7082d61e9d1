package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns text with its control characters written out as escapes, except for
// newline and tab. A carriage return at the end of a line is dropped.
func Printable(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool { return r != '\n' && r != '\t' && IsControl(r) })
}

// OneLine returns text with all its control characters written out as escapes.
func OneLine(text string) string { return escape(text, IsControl) }

// IsControl reports whether r must be escaped before it reaches a terminal. This includes the
// characters that reorder text, break lines or hide text, since they can make one command look
// like another.
func IsControl(r rune) bool {
	if r < 0x61c {
		return unicode.IsControl(r)
	}
	isTag := 0xe0000 <= r && r <= 0xe007f
	return unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || isTag
}

func escape(text string, unsafe func(rune) bool) string {
	var b strings.Builder
	copied := 0 // text up to here is in b
	for i := 0; i < len(text); {
		if ' ' <= text[i] && text[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if isInvalid := r == utf8.RuneError && size == 1; isInvalid || unsafe(r) {
			b.Grow(len(text) - copied)
			b.WriteString(text[copied:i])
			b.WriteString(escapeOf(r))
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	b.WriteString(text[copied:])
	return b.String()
}

func escapeOf(r rune) string {
	switch r {
	case '\n':
		return `\n`
	case utf8.RuneError:
		return "\ufffd"
	}
	return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
}

// WithoutColors removes the colour codes from a command's output, since they would only be
// clutter once escaped. Other escape codes are kept, so that they can be shown.
func WithoutColors(text string) string {
	var b strings.Builder
	for {
		before, code, found := strings.Cut(text, "\x1b[")
		if !found && b.Len() == 0 {
			return text
		}
		b.WriteString(before)
		if !found {
			return b.String()
		}
		rest, isColor := strings.CutPrefix(strings.TrimLeft(code, "0123456789;"), "m")
		if !isColor {
			b.WriteString("\x1b[")
			rest = code
		}
		text = rest
	}
}
