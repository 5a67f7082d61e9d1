package display

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Runners says which CI systems are reading the output. These systems obey commands that they
// find in a job's output, so text from an agent must not contain any.
type Runners struct{ GitHub, Azure, TeamCity bool }

// RunnersIn detects the CI systems from their environment variables.
func RunnersIn(getenv func(string) string) Runners {
	return Runners{GitHub: getenv("GITHUB_ACTIONS") == "true", Azure: getenv("TF_BUILD") != "", TeamCity: getenv("TEAMCITY_VERSION") != ""}
}

// Defuse returns a writer that disables the runners' commands by inserting a space, even if a
// command is split between writes. The commands are "::" at the start of a line and "##[" for
// GitHub Actions, "##vso[" and "##[" for Azure Pipelines, and "##teamcity[" for TeamCity.
func (rs Runners) Defuse(w io.Writer) io.Writer {
	if rs == (Runners{}) {
		return w
	}
	return &defuser{Runners: rs, w: w}
}

type defuser struct {
	Runners
	w           io.Writer
	in, out     []byte
	recent      []byte // the last characters that have a width; 0 stands for any non-ASCII character
	lineHasText bool   // the line has had more than white space
	lineIsColon bool   // the line so far is one colon, after any white space
}

func (d *defuser) Write(p []byte) (int, error) {
	// d.in holds the start of a character that the last Write split. Those bytes have already
	// been written, and are kept only to decode the character.
	written := len(d.in)
	d.in, d.out = append(d.in, p...), d.out[:0]
	rest := d.in
	for len(rest) > 0 && utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		if d.completesCommand(r) {
			d.out = append(d.out, ' ')
		}
		d.out, rest = append(d.out, rest[:size]...), rest[size:]
		d.remember(r)
	}
	d.out = append(d.out, rest...)
	d.in = append(d.in[:0], rest...)
	if _, err := d.w.Write(d.out[written:]); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (d *defuser) completesCommand(r rune) bool {
	if r != '[' {
		return r == ':' && d.lineIsColon && d.GitHub
	}
	recent := strings.ToLower(string(d.recent))
	return (d.GitHub || d.Azure) && strings.HasSuffix(recent, "##") ||
		d.Azure && strings.HasSuffix(recent, "##vso") || d.TeamCity && strings.HasSuffix(recent, "##teamcity")
}

func (d *defuser) remember(r rune) {
	isZeroWidth := r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Mn, unicode.Me) || unicode.IsControl(r) && !unicode.IsSpace(r)
	if isZeroWidth {
		return // runners ignore such characters when they match a command
	}
	d.lineIsColon = r == ':' && !d.lineHasText
	d.lineHasText = r != '\n' && r != '\r' && (d.lineHasText || !unicode.IsSpace(r))
	if r >= utf8.RuneSelf {
		r = 0
	}
	if len(d.recent) == 64 {
		d.recent = append(d.recent[:0], d.recent[64-len("##teamcity"):]...)
	}
	d.recent = append(d.recent, byte(r))
}
