package report

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cstream/cstream/internal/display"
)

// wordJoiner is a character with no width. After an @, it keeps GitHub from finding a mention.
const wordJoiner = "\u2060"

// quoteText escapes text so that Markdown shows it literally. At the start of a line, the result
// also needs quoteLineStarts.
//
// It breaks up bare URLs too. GitHub would otherwise extend such a URL over the backslash or
// backtick that protects the text after it.
func quoteText(text string) string {
	text = display.OneLine(strings.ReplaceAll(text, "\t", " "))
	var b strings.Builder
	for i, c := range []byte(text) {
		before, after := text[:i], text[i+1:]
		switch {
		case c == '<':
			b.WriteString("&lt;")
		case c == '@':
			b.WriteString("@" + wordJoiner)
		case c == '_' && before != "" && after != "" && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1]):
			b.WriteByte(c)
		case strings.IndexByte("\\`*_~[]>&|#", c) >= 0,
			c == '!' && after == "", // a link may follow
			c == ':' && strings.HasPrefix(after, "//"),
			c == '.' && strings.HasSuffix(before, "www"):
			b.Write([]byte{'\\', c})
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// quoteLineStarts keeps the lines of quoted text from starting blocks of their own.
func quoteLineStarts(quoted string) string {
	var lines []string
	for line := range strings.SplitSeq(quoted, "\n") {
		line = strings.Trim(line, " ")
		if line == "" {
			continue
		}
		digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
		rest := line[digits:] + " "
		numbered := strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")
		if numbered || strings.ContainsAny(line[:1], "-+=:") {
			line = line[:digits] + `\` + line[digits:]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// quoteHTML is quoteText for a line of HTML within Markdown.
func quoteHTML(line string) string {
	return strings.ReplaceAll(html.EscapeString(line), "@", "@"+wordJoiner)
}

// maxBackticks is the longest delimiter that is used. GitHub does not recognize a code span with
// more than 80 backticks, and closes any fence at 255.
const maxBackticks = 64

// codeSpan returns Markdown that shows one printable line as code.
func codeSpan(code string) string {
	ticks := backticks(code, 1)
	if len(ticks) > maxBackticks || strings.Trim(code, " ") == "" {
		return codeElement(code)
	}
	if strings.Trim(code, "` ") != code {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

// codeElement is codeSpan for the places where backticks are not enough.
func codeElement(code string) string { return "<code>" + entities(code) + "</code>" }

// languages are the languages that a fence may name. Other names are dropped, because GitHub draws
// some languages, such as mermaid, and a drawing can hold images and links.
const languages = "bash c console cpp cs csharp css diff dockerfile elixir go graphql haskell hcl html ini java " +
	"javascript js json jsx kotlin lua make makefile markdown md perl php powershell proto py python r rb ruby rs rust " +
	"scala sh shell sql swift toml ts tsx typescript xml yaml yml zig zsh"

// fence returns Markdown that shows printable text as a block of code.
func fence(language, code string) string {
	ticks := backticks(code, 3)
	if len(ticks) > maxBackticks {
		return "<pre>" + codeElement(code+"\n") + "</pre>"
	}
	if !slices.Contains(strings.Fields(languages), language) {
		language = ""
	}
	return ticks + language + "\n" + code + "\n" + ticks
}

// backticks returns a string of atLeast or more backticks that does not occur in code. It gives up once
// the string is longer than maxBackticks.
func backticks(code string, atLeast int) string {
	length := atLeast
	for length <= maxBackticks && strings.Contains(code, strings.Repeat("`", length)) {
		length++
	}
	return strings.Repeat("`", length)
}

// entities encodes every character that means something to Markdown or HTML as a numeric entity.
func entities(text string) string {
	return encode(text, "&#%d;", func(c byte) bool { return c == ' ' || c >= utf8.RuneSelf })
}

// percentEncode encodes every character that could end a link's address or a table cell.
func percentEncode(address string) string {
	return encode(address, "%%%02X", func(c byte) bool { return strings.IndexByte("-._~:/?#&=+,%", c) >= 0 })
}

// encode writes each byte of text in format, unless it is alphanumeric or safe.
func encode(text, format string, safe func(byte) bool) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if isAlphanumeric(c) || safe(c) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, format, c)
		}
	}
	return b.String()
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
