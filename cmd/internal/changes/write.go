package changes

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/patch"
)

// Options say where a patch is going. The zero value is exact text for a pipe.
type Options struct {
	Terminal bool // control characters are shown as escapes
	Color    bool
}

// Write writes the files' diffs as one patch.
func Write(w io.Writer, files []File, o Options) error {
	out := display.Sink{W: w}
	line := func(look display.Look, text string) {
		if o.Terminal {
			text = display.Printable(text)
		}
		out.Print(look.Paint(o.Color, strings.TrimSuffix(text, "\n")), "\n")
	}
	for _, f := range files {
		for text := range strings.Lines(f.Header) {
			line(display.Bold, text)
		}
		if f.IsBinary && o.Terminal {
			continue
		}
		for text := range strings.Lines(f.Hunks) {
			line(patch.LookOf(text), text)
		}
	}
	return out.Err
}

// WriteStat writes how many lines each file gained and lost, as git diff --stat does.
func WriteStat(w io.Writer, files []File, o Options) error {
	const maxBar, maxName = 30, 44
	var names []string
	var nameWidth, most, added, removed int
	for _, f := range files {
		name := display.OneLine(patch.Quote(f.Path))
		if o.Terminal {
			name = display.ClipStart(name, maxName)
		}
		names, nameWidth = append(names, name), max(nameWidth, ansi.StringWidth(name))
		most, added, removed = max(most, f.Added+f.Removed), added+f.Added, removed+f.Removed
	}
	bar := func(look display.Look, sign string, n int) string {
		if most > maxBar {
			n = (n*maxBar + most - 1) / most
		}
		return look.Paint(o.Color, strings.Repeat(sign, n))
	}
	out := display.Sink{W: w}
	for i, f := range files {
		row := fmt.Sprintf(" %s | %*d ", display.Pad(names[i], nameWidth), len(fmt.Sprint(most)), f.Added+f.Removed)
		if f.IsBinary {
			row = " " + display.Pad(names[i], nameWidth) + " | Bin"
		}
		out.Print(strings.TrimRight(row+bar(display.Green, "+", f.Added)+bar(display.Red, "-", f.Removed), " "), "\n")
	}
	if len(files) > 0 {
		out.Print(" ", display.Count(len(files), "file"), " changed, ", display.Count(added, "insertion"), "(+), ", display.Count(removed, "deletion"), "(-)\n")
	}
	return out.Err
}

// WritePaths writes each changed path on its own line, quoted as git quotes it. If nul is set, each
// path is unquoted and ends with a NUL instead.
func WritePaths(w io.Writer, files []dedup.FileChange, nul bool, o Options) error {
	out := display.Sink{W: w}
	for _, f := range files {
		path, end := patch.Quote(f.Path), "\n"
		if nul { // a NUL cannot be part of a real name, and would start another path
			path, end = strings.ReplaceAll(f.Path, "\x00", "\ufffd"), "\x00"
		}
		if o.Terminal {
			path = display.OneLine(path)
		}
		out.Print(path, end)
	}
	return out.Err
}
