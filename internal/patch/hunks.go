package patch

import (
	"fmt"
	"strings"

	"github.com/cstream/cstream/internal/display"
)

const contextLines = 3

// hunks returns the changed lines and their context, under @@ lines.
func hunks(lines []line) string {
	var b strings.Builder
	var addedAbove, removedAbove int
	for _, s := range hunkSpans(lines) {
		hunk := lines[s.start:s.end]
		plus, minus := count(hunk, added), count(hunk, removed)
		from := lineRange(s.start-addedAbove, len(hunk)-plus)
		to := lineRange(s.start-removedAbove, len(hunk)-minus)
		fmt.Fprintf(&b, "@@ -%s +%s @@\n", from, to)
		for _, l := range hunk {
			b.WriteByte(l.mark)
			b.WriteString(l.text)
			if !strings.HasSuffix(l.text, "\n") {
				b.WriteString("\n\\ No newline at end of file\n")
			}
		}
		addedAbove += plus
		removedAbove += minus
	}
	return b.String()
}

// A span is the part lines[start:end] of a list of lines.
type span struct{ start, end int }

// hunkSpans puts context around each changed line, and joins the spans that touch.
func hunkSpans(lines []line) []span {
	var spans []span
	for i, l := range lines {
		if l.mark == kept {
			continue
		}
		s := span{max(i-contextLines, 0), min(i+1+contextLines, len(lines))}
		last := len(spans) - 1
		if last >= 0 && s.start <= spans[last].end {
			spans[last].end = s.end
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// lineRange returns one side of an @@ line, given how many lines of that version
// are above the hunk and how many are in it.
func lineRange(above, length int) string {
	switch length {
	case 0:
		return fmt.Sprintf("%d,0", above)
	case 1:
		return fmt.Sprintf("%d", above+1)
	default:
		return fmt.Sprintf("%d,%d", above+1, length)
	}
}

// LookOf returns the colour of a line of a Diff's Hunks.
func LookOf(line string) display.Look {
	switch line[0] {
	case '+':
		return display.Green
	case '-':
		return display.Red
	case '@':
		return display.Cyan
	}
	return display.Plain
}
