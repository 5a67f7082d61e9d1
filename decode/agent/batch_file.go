package agent

import (
	"errors"
	"strings"
)

// batchCommandLine returns the command line on which cmd.exe runs a .cmd or .bat
// launcher so that the program behind it gets args as they are. Go's own quoting
// would let an argument such as a&b run a command.
func batchCommandLine(path string, args []string) (string, error) {
	var line strings.Builder
	// /s has cmd.exe take off just the outer quotes, and /v:off keeps ! plain.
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

// writeBatchArgument always quotes, which makes &, |, <, > and ^ plain both when
// cmd.exe reads the line and when the launcher passes it on.
func writeBatchArgument(line *strings.Builder, arg string) {
	line.WriteByte('"')
	backslashes := 0
	for _, c := range []byte(arg) {
		switch c {
		case '"':
			// Doubled, a quote leaves cmd.exe inside quotes. The program would take
			// backslashes before it for escapes, so they are doubled too.
			line.WriteString(strings.Repeat(`\`, backslashes) + `"`)
		case '%':
			// No quoting stops %NAME%. An empty slice of a variable in between does.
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
