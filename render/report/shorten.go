package report

import (
	"slices"
	"strings"

	"github.com/cstream/cstream/internal/display"
)

// shortLine returns text as one short, printable line.
func shortLine(text string) string { return display.OneLine(display.Short(text, 240)) }

// title returns the start of a prompt's first line.
func title(prompt string) string {
	first, _, _ := strings.Cut(prompt, "\n")
	return display.OneLine(display.Short(strings.TrimSpace(strings.TrimLeft(first, "#")), 100))
}

// joinWithDots joins the parts that are not empty.
func joinWithDots(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// shortened returns the block's text, printable and cut to about limit bytes.
// A command's output keeps its end as well as its start, since errors are usually at the end.
func (b block) shortened(limit int) string {
	text := b.Text
	switch {
	case len(text) <= limit:
	case b.Kind == outputBlock:
		text = cutMiddle(text, limit/3, limit-limit/3)
	default:
		text = cutMiddle(text, limit, 0)
	}
	return strings.TrimSuffix(display.Printable(text), "\n")
}

// cutMiddle keeps up to head bytes from the start of text and tail bytes from its end, with a note
// of how much was left out between them. It cuts at a line break if there is one nearby.
func cutMiddle(text string, head, tail int) string {
	start, end := display.Head(text, head), text[len(display.Head(text, len(text)-tail)):]
	lastBreak := strings.LastIndexByte(start, '\n')
	if lastBreak > head/2 {
		start = start[:lastBreak]
	}
	firstBreak := strings.IndexByte(end, '\n')
	if firstBreak < tail/2 {
		end = end[firstBreak+1:]
	}
	return start + "\n… " + display.Count(len(text)-len(start)-len(end), "byte") + " left out …\n" + end
}

// isLong reports whether text is long enough to be shown folded.
func isLong(text string) bool { return len(text) > 1200 || strings.Count(text, "\n") > 20 }
