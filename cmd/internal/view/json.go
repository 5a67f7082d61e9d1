package view

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/cstream/cstream/decode/scan"
	"github.com/cstream/cstream/internal/display"
)

// A jsonWriter writes JSON values and bare strings, as jq does.
type jsonWriter struct {
	W               io.Writer
	Terminal, Color bool
	Compact         bool   // never indent, even on a terminal
	Indent          string // if set, indent by this even in a pipe
	Joined          bool   // write no newline after a value
}

// Text writes a string without quotes. On a terminal, control characters are shown as escapes.
func (p *jsonWriter) Text(text string) error {
	if p.Terminal {
		text = display.Printable(text)
	}
	out := display.Sink{W: p.W}
	out.Print(text, p.ending())
	return out.Err
}

// JSON writes a value, which must be valid and compact.
func (p *jsonWriter) JSON(value []byte) error {
	out := display.Sink{W: p.W}
	if p.Terminal || p.Color || p.Indent != "" {
		p.pretty(&out, value)
	} else {
		out.Write(value)
	}
	out.Print(p.ending())
	return out.Err
}

func (p *jsonWriter) ending() string {
	if p.Joined {
		return ""
	}
	return "\n"
}

// pretty writes a value with indentation and colour. It goes token by token rather than recursing,
// since a query can build a value of any depth.
func (p *jsonWriter) pretty(out *display.Sink, value []byte) {
	indent := (p.Terminal || p.Indent != "") && !p.Compact
	depth := 0
	newline := func() string {
		if !indent {
			return ""
		}
		return "\n" + strings.Repeat(cmp.Or(p.Indent, "  "), depth)
	}
	var s scan.Scanner
	for len(value) > 0 {
		size := 1
		switch first := value[:1]; {
		case bytes.HasPrefix(value, []byte("{}")), bytes.HasPrefix(value, []byte("[]")):
			size = 2
			out.Write(value[:size])
		case first[0] == '{', first[0] == '[':
			depth++
			out.Print(string(first), newline())
		case first[0] == '}', first[0] == ']':
			depth--
			out.Print(newline(), string(first))
		case first[0] == ',':
			out.Print(",", newline())
		case first[0] == ':' && indent:
			out.Print(": ")
		case first[0] == ':':
			out.Print(":")
		default:
			s.Reset(value)
			s.Skip()
			size = s.Offset()
			out.Print(p.scalar(string(value[:size]), bytes.HasPrefix(value[size:], []byte(":"))))
		}
		value = value[size:]
	}
}

func (p *jsonWriter) scalar(token string, isKey bool) string {
	if p.Terminal && strings.ContainsFunc(token, display.IsControl) { // JSON allows some control characters unescaped
		var b strings.Builder
		for _, r := range token {
			if display.IsControl(r) {
				for _, unit := range utf16.AppendRune(nil, r) {
					fmt.Fprintf(&b, `\u%04x`, unit)
				}
			} else {
				b.WriteRune(r)
			}
		}
		token = b.String()
	}
	switch {
	case isKey:
		return display.Blue.Paint(p.Color, token)
	case token[0] == '"':
		return display.Green.Paint(p.Color, token)
	case token == "null":
		return display.Dim.Paint(p.Color, token)
	}
	return display.Cyan.Paint(p.Color, token)
}
