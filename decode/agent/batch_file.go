package agent

import (
	"errors"
	"strings"
)

// batchCommandLine returns a cmd.exe command line that runs a .cmd or .bat launcher, so that the
// program behind the launcher gets args unchanged. Go's own quoting would let an argument such as
// a&b run a command.
func batchCommandLine(path string, args []string) (string, error) {
	var line strings.Builder
	// /s makes cmd.exe strip only the outer quotes, and /v:off keeps ! literal.
	line.WriteString(`cmd.exe /d /e:on /v:off /s /c "`)
	for i, arg := range append([]string{path}, args...) {
		if strings.ContainsAny(arg, "\r\n\x00") {
			return "", errors.New("a .cmd launcher cannot be given an argument that has a line break")
		}
		if i > 0 {
			line.WriteByte(' ')
		}
		writeBatchArgument(&line, arg)
	}
	return line.String() + `"`, nil
}

// writeBatchArgument writes one argument in quotes. The quotes make &, |, <, > and ^ literal, both
// when cmd.exe reads the line and when the launcher passes the argument on.
func writeBatchArgument(line *strings.Builder, arg string) {
	line.WriteByte('"')
	backslashes := 0
	for _, c := range []byte(arg) {
		switch c {
		case '"':
			// A doubled quote keeps cmd.exe in its quoted state. The program would read backslashes
			// before the quote as escapes, so they are doubled too.
			line.WriteString(strings.Repeat(`\`, backslashes) + `"`)
		case '%':
			// Quoting does not stop %NAME% from expanding. Inserting an empty substring of a
			// variable does.
			line.WriteString(`%%cd:~,`)
		}
		line.WriteByte(c)
		backslashes++
		if c != '\\' {
			backslashes = 0
		}
	}
	line.WriteString(strings.Repeat(`\`, backslashes) + `"`)
}
