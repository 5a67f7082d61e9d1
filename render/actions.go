package render

import (
	"io"
	"unicode"
	"unicode/utf8"
)

// Defuse returns a writer that keeps text from acting as a command of the
// GitHub Actions runner. It puts a space into "::" at the start of a line and
// into "##[" anywhere, even when they come in separate writes.
func Defuse(w io.Writer) io.Writer { return &defuser{w: w} }

type defuser struct {
	w      io.Writer
	buf    []byte
	begun  bool // the line has had more than white space
	colon  bool // and that was one colon
	hashes int  // how many came last
}

func (d *defuser) Write(p []byte) (int, error) {
	d.buf = d.buf[:0]
	for rest := p; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == ':' && d.colon || r == '[' && d.hashes >= 2 {
			d.buf = append(d.buf, ' ')
		}
		d.buf, rest = append(d.buf, rest[:size]...), rest[size:]

		d.colon = r == ':' && !d.begun
		// Part of a character may be part of a space, and the runner's
		// comparison passes over characters that have no width.
		blank := unicode.IsSpace(r) || r == utf8.RuneError || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
		d.begun = r != '\n' && r != '\r' && (d.begun || !blank)
		if d.hashes++; r != '#' {
			d.hashes = 0
		}
	}
	if _, err := d.w.Write(d.buf); err != nil {
		return 0, err
	}
	return len(p), nil
}
