package patch

import (
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// searchTimeout bounds the search for the shortest diff, which is quadratic
// at worst. What has not been matched by then is written as replaced.
const searchTimeout = 2 * time.Second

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
