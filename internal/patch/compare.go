package patch

import (
	"slices"
	"strings"
)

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
func compare(before, after string) []line {
	head, tail := commonEnds(before, after)
	lines := appendMarked(nil, kept, linesOf(before[:head])...)
	before, after, ending := before[head:len(before)-tail], after[head:len(after)-tail], before[len(before)-tail:]
	return appendMarked(appendDiff(lines, linesOf(before), linesOf(after)), kept, linesOf(ending)...)
}

// commonEnds returns the size in bytes of the whole lines that two versions start with, and of those
// that they end with. Most edits leave both ends of a file alone, and those lines need no search.
func commonEnds(before, after string) (head, tail int) {
	const step = 64 // comparing strings is much faster than comparing their bytes one by one
	limit := min(len(before), len(after))
	for _, size := range []int{step, 1} {
		for head+size <= limit && before[head:][:size] == after[head:][:size] {
			head += size
		}
	}
	if head < max(len(before), len(after)) {
		head = strings.LastIndexByte(before[:head], '\n') + 1
	}
	before, after, limit = before[head:], after[head:], limit-head
	for _, size := range []int{step, 1} {
		for tail+size <= limit && before[len(before)-tail-size:][:size] == after[len(after)-tail-size:][:size] {
			tail += size
		}
	}
	startsLine := func(text string) bool { return tail == len(text) || text[len(text)-tail-1] == '\n' }
	if !startsLine(before) || !startsLine(after) {
		_, wholeLines, _ := strings.Cut(before[len(before)-tail:], "\n")
		tail = len(wholeLines)
	}
	return head, tail
}

// appendDiff appends the lines of two versions, each marked as kept, added or removed.
func appendDiff(lines []line, before, after []string) []line {
	var next match // the first lines that are not in the list yet
	for _, m := range matchLines(before, after) {
		lines = appendMarked(lines, removed, before[next.before:m.before]...)
		lines = appendMarked(lines, added, after[next.after:m.after]...)
		lines = appendMarked(lines, kept, before[m.before])
		next = match{m.before + 1, m.after + 1}
	}
	return appendMarked(appendMarked(lines, removed, before[next.before:]...), added, after[next.after:]...)
}

func appendMarked(lines []line, mark byte, texts ...string) []line {
	lines = slices.Grow(lines, len(texts))
	for _, text := range texts {
		lines = append(lines, line{mark, text})
	}
	return lines
}
