// Package patch writes changes to files in git's format.
package patch

import (
	"fmt"
	"strings"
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
