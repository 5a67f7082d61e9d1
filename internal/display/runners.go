package display

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Runners are the CI systems whose commands a job's output must not give.
type Runners struct{ GitHub, Azure, TeamCity bool }

// RunnersIn returns the runners that an environment shows.
func RunnersIn(getenv func(string) string) Runners {
	return Runners{GitHub: getenv("GITHUB_ACTIONS") == "true", Azure: getenv("TF_BUILD") != "", TeamCity: getenv("TEAMCITY_VERSION") != ""}
}

// Defuse returns a writer that puts a space into each of the runners' commands,
// even one that comes in separate writes: "::" at the start of a line and "##["
// for GitHub Actions, "##vso[" and "##[" for Azure Pipelines, and "##teamcity[".
func (rs Runners) Defuse(w io.Writer) io.Writer {
	if rs == (Runners{}) {
		return w
	}
	return &defuser{Runners: rs, w: w}
}

type defuser struct {
	Runners
	w       io.Writer
	in, out []byte
	recent  []byte // the last characters that have a width; 0 stands for any beyond ASCII
	begun   bool   // the line has had more than white space
	colon   bool   // and that was one colon
}

func (d *defuser) Write(p []byte) (int, error) {
	// The start of a character has been written already, and is kept only to know it.
	written := len(d.in)
	d.in, d.out = append(d.in, p...), d.out[:0]
	rest := d.in
	for len(rest) > 0 && utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		if d.completesCommand(r) {
			d.out = append(d.out, ' ')
		}
		d.out, rest = append(d.out, rest[:size]...), rest[size:]
		d.see(r)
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
		return r == ':' && d.colon && d.GitHub
	}
	recent := strings.ToLower(string(d.recent))
	return (d.GitHub || d.Azure) && strings.HasSuffix(recent, "##") ||
		d.Azure && strings.HasSuffix(recent, "##vso") || d.TeamCity && strings.HasSuffix(recent, "##teamcity")
}

func (d *defuser) see(r rune) {
	// A runner's comparison passes over characters that have no width.
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Mn, unicode.Me) || unicode.IsControl(r) && !unicode.IsSpace(r) {
		return
	}
	d.colon = r == ':' && !d.begun
	d.begun = r != '\n' && r != '\r' && (d.begun || !unicode.IsSpace(r))
	if r >= utf8.RuneSelf {
		r = 0
	}
	if len(d.recent) == 64 {
		d.recent = append(d.recent[:0], d.recent[64-len("##teamcity"):]...)
	}
	d.recent = append(d.recent, byte(r))
}
