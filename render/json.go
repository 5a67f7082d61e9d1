package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/cstream/cstream/decode/scan"
)

// A Printer writes JSON values and bare strings, as jq does.
type Printer struct {
	W io.Writer
	Options
	Compact bool // do not indent, even on a terminal
	Joined  bool // put no newline after each
}

// Text writes a bare string: exactly into a pipe, and printable on a terminal.
func (p *Printer) Text(text string) error {
	if p.terminal() {
		text = Printable(text)
	}
	out := sink{w: p.W}
	out.print(text, p.ending())
	return out.err
}

// JSON writes a value, which must be valid and compact.
func (p *Printer) JSON(value []byte) error {
	out := sink{w: p.W}
	if p.terminal() || p.Color {
		p.pretty(&out, value)
	} else {
		out.write(value)
	}
	out.print(p.ending())
	return out.err
}

func (p *Printer) ending() string {
	if p.Joined {
		return ""
	}
	return "\n"
}

// pretty goes token by token. A query can build a value of any depth, so there
// is no recursion.
func (p *Printer) pretty(out *sink, value []byte) {
	indent := p.terminal() && !p.Compact
	depth := 0
	newline := func() string {
		if !indent {
			return ""
		}
		return "\n" + strings.Repeat("  ", depth)
	}
	var s scan.Scanner
	for len(value) > 0 {
		size := 1
		switch first := value[:1]; {
		case bytes.HasPrefix(value, []byte("{}")), bytes.HasPrefix(value, []byte("[]")):
			size = 2
			out.write(value[:size])
		case first[0] == '{', first[0] == '[':
			depth++
			out.print(string(first), newline())
		case first[0] == '}', first[0] == ']':
			depth--
			out.print(newline(), string(first))
		case first[0] == ',':
			out.print(",", newline())
		case first[0] == ':' && indent:
			out.print(": ")
		case first[0] == ':':
			out.print(":")
		default:
			s.Reset(value)
			s.Skip()
			size = s.Offset()
			out.print(p.scalar(string(value[:size]), bytes.HasPrefix(value[size:], []byte(":"))))
		}
		value = value[size:]
	}
}

func (p *Printer) scalar(token string, isKey bool) string {
	if p.terminal() && strings.ContainsFunc(token, isControl) { // JSON allows some of them bare
		var b strings.Builder
		for _, r := range token {
			if isControl(r) {
				fmt.Fprintf(&b, `\u%04x`, r)
			} else {
				b.WriteRune(r)
			}
		}
		token = b.String()
	}
	switch {
	case isKey:
		return p.paint(blue, token)
	case token[0] == '"':
		return p.paint(green, token)
	case token == "null":
		return p.paint(dim, token)
	}
	return p.paint(cyan, token)
}
