// Package patch writes changes to files in git's format.
package patch

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	contextLines = 3

	// searchTimeout bounds the search for the shortest diff, which is quadratic
	// at worst. What has not been matched by then is written as replaced.
	searchTimeout = 2 * time.Second
)

// A Diff is one file's change. The zero value is no change.
type Diff struct {
	// Header runs from "diff --git" to the +++ line. An empty file that is
	// created or deleted has, as in git, no --- and +++ lines and no Hunks.
	Header string
	Hunks  string // from the first @@ on

	Added, Removed int // lines
}

// String returns the diff as git apply reads it. The diffs of several files
// make one patch when they are joined.
func (d Diff) String() string { return d.Header + d.Hunks }

// Between returns the change from one content of a file to another. A nil
// content means that the file does not exist, and equal contents give the zero
// Diff. The path is relative and has forward slashes.
//
// The diff is the shortest there is, unless finding that would take more than
// two seconds, as when tens of thousands of lines change places. Then it is
// longer, and may differ from call to call, but it still applies exactly.
func Between(path string, before, after *string) Diff {
	if before == nil && after == nil {
		return Diff{}
	}
	if before != nil && after != nil && *before == *after {
		return Diff{}
	}
	lines := compare(splitLines(before), splitLines(after))
	return Diff{
		Header:  header(path, before, after, lines),
		Hunks:   hunks(lines),
		Added:   count(lines, added),
		Removed: count(lines, removed),
	}
}

// Quote quotes a path as git does with core.quotePath off.
func Quote(path string) string {
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	var b strings.Builder
	for _, c := range []byte(path) {
		i := strings.IndexByte(special, c)
		switch {
		case i >= 0:
			b.Write([]byte{'\\', letters[i]})
		case c < ' ' || c == 0x7f:
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	if b.Len() == len(path) {
		return path
	}
	return `"` + b.String() + `"`
}

func header(path string, before, after *string, lines []line) string {
	from, to := Quote("a/"+path), Quote("b/"+path)
	text := "diff --git " + from + " " + to + "\n"
	if strings.Contains(path, " ") {
		// A tab shows where a name with spaces ends.
		from, to = from+"\t", to+"\t"
	}
	if before == nil {
		text += "new file mode 100644\n"
		from = "/dev/null"
	}
	if after == nil {
		text += "deleted file mode 100644\n"
		to = "/dev/null"
	}
	if len(lines) == 0 {
		return text
	}
	return text + "--- " + from + "\n+++ " + to + "\n"
}

// A line is a line of either version, with what became of it.
type line struct {
	mark byte   // kept, added or removed
	text string // with its newline, if it has one
}

const (
	kept    = ' '
	added   = '+'
	removed = '-'
)

func splitLines(content *string) []string {
	if content == nil {
		return nil
	}
	return slices.Collect(strings.Lines(*content))
}

func count(lines []line, mark byte) int {
	n := 0
	for _, l := range lines {
		if l.mark == mark {
			n++
		}
	}
	return n
}

// compare merges two versions into one list of marked lines.
func compare(before, after []string) []line {
	var lines []line
	add := func(mark byte, texts ...string) {
		for _, text := range texts {
			lines = append(lines, line{mark, text})
		}
	}
	var next match // the first lines that are not in the list yet
	for _, m := range matchLines(before, after) {
		add(removed, before[next.before:m.before]...)
		add(added, after[next.after:m.after]...)
		add(kept, before[m.before])
		next = match{m.before + 1, m.after + 1}
	}
	add(removed, before[next.before:]...)
	add(added, after[next.after:]...)
	return lines
}

// A match is an unchanged line's index in each version.
type match struct{ before, after int }

// matchLines returns the unchanged lines, in order. The library compares runes,
// so each line is handed to it as one rune.
func matchLines(before, after []string) []match {
	runeOf := sharedLines(before, after)
	beforeRunes, beforeIndexes := encode(before, runeOf)
	afterRunes, afterIndexes := encode(after, runeOf)

	var matches []match
	for _, part := range diffRunes(beforeRunes, afterRunes) {
		n := utf8.RuneCountInString(part.Text)
		switch part.Type {
		case diffmatchpatch.DiffDelete:
			beforeIndexes = beforeIndexes[n:]
		case diffmatchpatch.DiffInsert:
			afterIndexes = afterIndexes[n:]
		case diffmatchpatch.DiffEqual:
			for i := range n {
				matches = append(matches, match{beforeIndexes[i], afterIndexes[i]})
			}
			beforeIndexes, afterIndexes = beforeIndexes[n:], afterIndexes[n:]
		}
	}
	return matches
}

// diffRunes runs Myers's algorithm until searchTimeout has passed.
func diffRunes(before, after []rune) []diffmatchpatch.Diff {
	differ := diffmatchpatch.New()
	// The library's own timeout also turns on a shortcut that misses the shortest
	// diff, and that overruns the timeout when most lines are the same.
	differ.DiffTimeout = 0
	if len(before) < 2 || len(after) < 2 {
		return differ.DiffMainRunes(before, after, false) // too short for DiffBisect
	}
	return differ.DiffBisect(string(before), string(after), time.Now().Add(searchTimeout))
}

// sharedLines gives a rune of its own to each line that both versions have.
// The other lines cannot match, and leaving them out keeps the search short.
// If the million runes are used up, the remaining lines count as changed.
func sharedLines(before, after []string) map[string]rune {
	const firstRune = 0xE000 // above the surrogates, which a string cannot hold
	inBefore := make(map[string]bool, len(before))
	for _, text := range before {
		inBefore[text] = true
	}
	runeOf := map[string]rune{}
	for _, text := range after {
		_, assigned := runeOf[text]
		next := firstRune + rune(len(runeOf))
		if inBefore[text] && !assigned && next <= utf8.MaxRune {
			runeOf[text] = next
		}
	}
	return runeOf
}

// encode returns the rune and the index of each line that has a rune.
func encode(lines []string, runeOf map[string]rune) (runes []rune, indexes []int) {
	for i, text := range lines {
		if r, ok := runeOf[text]; ok {
			runes = append(runes, r)
			indexes = append(indexes, i)
		}
	}
	return runes, indexes
}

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
