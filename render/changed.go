package render

import (
	"io"
	"strings"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/sink"
)

// Changed writes each changed path on a line, quoted as git quotes it.
func Changed(w io.Writer, files []dedup.FileChange, o Options) error {
	return writePaths(w, files, patch.Quote, "\n", o)
}

// ChangedNUL writes each changed path as it is, and a NUL after it.
func ChangedNUL(w io.Writer, files []dedup.FileChange, o Options) error {
	// No file has a NUL in its name, and bare it would start another path.
	return writePaths(w, files, strings.NewReplacer("\x00", "\ufffd").Replace, "\x00", o)
}

func writePaths(w io.Writer, files []dedup.FileChange, spell func(string) string, end string, o Options) error {
	out := sink.Sink{W: w}
	for _, f := range files {
		path := spell(f.Path)
		if o.terminal() {
			path = escape.OneLine(path)
		}
		out.Print(path, end)
	}
	return out.Err
}
