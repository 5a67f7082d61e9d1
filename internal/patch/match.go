package patch

import (
	"slices"
	"sort"
)

// A match is an unchanged line's index in each version.
type match struct{ before, after int }

// matchLines returns the unchanged lines, in order.
//
// Finding the shortest diff takes quadratic time at worst, so the search may take only a
// fixed number of steps for each line. That bounds the time for all the diffs of a run by
// their size, and unlike a timeout it gives the same diff on every machine.
func matchLines(before, after []string) []match {
	a, b := sharedLines(before, after)
	matches, found := myers(a.ids, b.ids)
	if !found {
		matches = patience(a.ids, b.ids)
	}
	for i, m := range matches {
		matches[i] = match{a.indexes[m.before], b.indexes[m.after]}
	}
	return matches
}

// numbered holds some lines of a version, each as an id and its index in the version. Equal lines
// have equal ids.
type numbered struct{ ids, indexes []int }

// sharedLines numbers the lines that both versions have. The other lines cannot match,
// and leaving them out keeps the search short.
func sharedLines(before, after []string) (a, b numbered) {
	idOf := make(map[string]int, len(before))
	for i, text := range before {
		idOf[text] = i
	}
	isShared := make([]bool, len(before))
	for i, text := range after {
		if id, found := idOf[text]; found {
			isShared[id] = true
			b.ids, b.indexes = append(b.ids, id), append(b.indexes, i)
		}
	}
	for i, text := range before {
		if id := idOf[text]; isShared[id] {
			a.ids, a.indexes = append(a.ids, id), append(a.indexes, i)
		}
	}
	return a, b
}

// myers finds the matches of the shortest diff by Myers's algorithm. It gives up after a number of
// steps that is proportional to the size of its input.
func myers(a, b []int) (matches []match, found bool) {
	size := len(a) + len(b)
	steps := min(64*size, 2*size+4<<20)
	// reach[edits][i] is the furthest index in a that a path reaches with that many edits, of which
	// i are removals.
	var reach [][]int32
	for edits := 0; steps >= 0; edits++ {
		row := make([]int32, edits+1)
		reach = append(reach, row)
		for removals := range row {
			x, _ := afterEdit(reach, edits, removals)
			y := x + edits - 2*removals
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y, steps = x+1, y+1, steps-1
			}
			row[removals] = int32(x)
			if x >= len(a) && y >= len(b) {
				return traceBack(reach, removals), true
			}
		}
		steps -= len(row)
	}
	return nil, false
}

// afterEdit returns the index in a of the best path just after its last edit, and how many removals
// the path had before that edit.
func afterEdit(reach [][]int32, edits, removals int) (x, earlierRemovals int) {
	if edits == 0 {
		return 0, 0
	}
	last := reach[edits-1]
	if removals == 0 || removals < edits && last[removals-1] < last[removals] {
		return int(last[removals]), removals
	}
	return int(last[removals-1]) + 1, removals - 1
}

// traceBack returns the matches along the path that ends in the last row of reach.
func traceBack(reach [][]int32, removals int) (matches []match) {
	for edits, row := range slices.Backward(reach) {
		start, earlierRemovals := afterEdit(reach, edits, removals)
		for x := int(row[removals]) - 1; x >= start; x-- {
			matches = append(matches, match{x, x + edits - 2*removals})
		}
		removals = earlierRemovals
	}
	slices.Reverse(matches)
	return matches
}

// patience is the patience diff, for versions that differ too much for myers. It first picks some
// matches as anchors, and then searches only the gaps between them.
func patience(a, b []int) (matches []match) {
	var from match
	searchTo := func(to match) {
		gap, _ := myers(a[from.before:to.before], b[from.after:to.after]) // if myers gives up, the whole gap is replaced
		for _, m := range gap {
			matches = append(matches, match{from.before + m.before, from.after + m.after})
		}
	}
	for _, anchor := range longestInOrder(likelyMatches(a, b)) {
		searchTo(anchor)
		matches, from = append(matches, anchor), match{anchor.before + 1, anchor.after + 1}
	}
	searchTo(match{len(a), len(b)})
	return matches
}

// likelyMatches pairs the nth occurrence of a line in a with its nth occurrence in b. It does so
// only for lines that occur equally often in both. The pairs are in the order of b.
func likelyMatches(a, b []int) (pairs []match) {
	inA, timesInB := map[int][]int{}, map[int]int{}
	for i, id := range a {
		inA[id] = append(inA[id], i)
	}
	for _, id := range b {
		timesInB[id]++
	}
	for i, id := range b {
		if places := inA[id]; len(places) == timesInB[id] {
			pairs = append(pairs, match{places[0], i})
			inA[id], timesInB[id] = places[1:], len(places)-1
		}
	}
	return pairs
}

// longestInOrder returns the longest subsequence of pairs that is also in the order of the first
// version.
func longestInOrder(pairs []match) []match {
	var ends []int // ends[n] is the index of the best last pair for a subsequence of length n+1
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		n := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]].before > pair.before })
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n], previous[i] = i, ends[max(0, n-1)]
	}
	longest := make([]match, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		longest[n] = pairs[ends[n]]
		ends[max(0, n-1)] = previous[ends[n]]
	}
	return longest
}
