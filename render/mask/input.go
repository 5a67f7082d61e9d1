package mask

import "strings"

// An input is the text that has arrived so far. The rules read ahead only
// through its methods, which note when an answer depends on text still to come.
// This lets one set of rules serve both whole texts and streams.
type input struct {
	text      string
	complete  bool // no more text will come
	needsMore bool // an answer may change when more text comes
}

// endsAt reports whether the text ends at i or before.
func (in *input) endsAt(i int) bool {
	if i < len(in.text) {
		return false
	}
	in.needsMore = !in.complete
	return true
}

// has reports whether want stands at i.
func (in *input) has(i int, want string) bool {
	rest := in.text[i:]
	if len(rest) < len(want) && strings.HasPrefix(want, rest) {
		in.needsMore = !in.complete
	}
	return strings.HasPrefix(rest, want)
}

// run returns the bytes of a class that stand at i, up to limit of them.
func (in *input) run(i int, c class, limit int) string {
	end := i
	for end-i < limit && !in.endsAt(end) && c.has(in.text[end]) {
		end++
	}
	return in.text[i:end]
}
