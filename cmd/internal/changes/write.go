package changes

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/sink"
	"github.com/cstream/cstream/internal/style"
)

// Options say where a patch is going. The zero value is exact text for a pipe.
type Options struct {
	Terminal bool // control characters are shown as escapes
	Color    bool
}

// Write writes the files' diffs as one patch.
func Write(w io.Writer, files []File, o Options) error {
	out := sink.Sink{W: w}
	line := func(look style.Look, text string) {
		if o.Terminal {
			text = escape.Printable(text)
		}
		out.Print(look.Paint(o.Color, strings.TrimSuffix(text, "\n")), "\n")
	}
	for _, f := range files {
		for text := range strings.Lines(f.Header) {
			line(style.Bold, text)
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
		name := escape.OneLine(patch.Quote(f.Path))
		if o.Terminal {
			name = style.ClipStart(name, maxName)
		}
		names, nameWidth = append(names, name), max(nameWidth, ansi.StringWidth(name))
		most, added, removed = max(most, f.Added+f.Removed), added+f.Added, removed+f.Removed
	}
	bar := func(look style.Look, sign string, n int) string {
		if most > maxBar {
			n = (n*maxBar + most - 1) / most
		}
		return look.Paint(o.Color, strings.Repeat(sign, n))
	}
	out := sink.Sink{W: w}
	for i, f := range files {
		row := fmt.Sprintf(" %s | %*d ", style.Pad(names[i], nameWidth), len(fmt.Sprint(most)), f.Added+f.Removed)
		if f.IsBinary {
			row = " " + style.Pad(names[i], nameWidth) + " | Bin"
		}
		out.Print(strings.TrimRight(row+bar(style.Green, "+", f.Added)+bar(style.Red, "-", f.Removed), " "), "\n")
	}
	if len(files) > 0 {
		out.Print(" ", style.Count(len(files), "file"), " changed, ", style.Count(added, "insertion"), "(+), ", style.Count(removed, "deletion"), "(-)\n")
	}
	return out.Err
}

// WritePaths writes each changed path on a line, quoted as git quotes it, or with nul
// bare and with a NUL after it.
func WritePaths(w io.Writer, files []dedup.FileChange, nul bool, o Options) error {
	out := sink.Sink{W: w}
	for _, f := range files {
		path, end := patch.Quote(f.Path), "\n"
		if nul { // no file has a NUL in its name, and bare it would start another path
			path, end = strings.ReplaceAll(f.Path, "\x00", "\ufffd"), "\x00"
		}
		if o.Terminal {
			path = escape.OneLine(path)
		}
		out.Print(path, end)
	}
	return out.Err
}
