package patch

// A line is a line of either version, marked as kept, added or removed.
type line struct {
	mark byte   // kept, added or removed
	text string // with its newline, if it has one
}

const (
	kept    = ' '
	added   = '+'
	removed = '-'
)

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
	// Most edits leave the start and the end of a file alone, and those lines need no search.
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for end < min(len(before), len(after))-start && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	lines = make([]line, 0, len(before)+len(after)-start-end)
	add(kept, before[:start]...)
	ending := before[len(before)-end:]
	before, after = before[start:len(before)-end], after[start:len(after)-end]

	var next match // the first lines that are not in the list yet
	for _, m := range matchLines(before, after) {
		add(removed, before[next.before:m.before]...)
		add(added, after[next.after:m.after]...)
		add(kept, before[m.before])
		next = match{m.before + 1, m.after + 1}
	}
	add(removed, before[next.before:]...)
	add(added, after[next.after:]...)
	add(kept, ending...)
	return lines
}
