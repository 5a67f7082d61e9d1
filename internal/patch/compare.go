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
