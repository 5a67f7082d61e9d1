// Package patch writes changes to files in git's format.
package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Diff is one file's change. The zero value is no change.
type Diff struct {
	// Header is the lines from "diff --git" to the +++ line. As in git, the diff of an empty file that
	// is created or deleted has no --- and +++ lines, and no Hunks.
	Header string
	Hunks  string // from the first @@ on

	Added, Removed int  // counts of lines
	IsBinary       bool // Hunks holds a binary patch, which only git can read
}

// Text returns the Hunks, or "" if they are binary.
func (d Diff) Text() string {
	if d.IsBinary {
		return ""
	}
	return d.Hunks
}

// String returns the diff as git apply reads it. The diffs of several files
// make one patch when they are joined.
func (d Diff) String() string { return d.Header + d.Hunks }

// A Version is a file before or after a change. The zero value is a file that does not exist.
type Version struct {
	Mode    string // as git spells it, such as 100644
	Content string
	Key     string // if set, compared instead of Content; it must have as many lines
}

// Between returns the Diff from one version to another. The path is relative, and has forward
// slashes. Set isSHA256 if the repository names its objects by SHA-256.
//
// The diff is the shortest there is, unless hundreds of lines have changed places. It may
// then be a little longer, and it still applies exactly.
func Between(path string, before, after Version, isSHA256 bool) Diff {
	const link = "120000"
	before.Key, after.Key = cmp.Or(before.Key, before.Content), cmp.Or(after.Key, after.Content)
	if before.Mode == "" || after.Mode == "" || (before.Mode == link) == (after.Mode == link) {
		return diffSameKind(path, before, after, isSHA256)
	}
	// git has no single step that turns a file into a link, or back.
	deleted, created := diffSameKind(path, before, Version{}, isSHA256), diffSameKind(path, Version{}, after, isSHA256)
	return Diff{Header: deleted.Header, Hunks: deleted.Hunks + created.String(), Added: created.Added, Removed: deleted.Removed, IsBinary: deleted.IsBinary || created.IsBinary}
}

func diffSameKind(path string, before, after Version, isSHA256 bool) Diff {
	if before == after {
		return Diff{}
	}
	from, to := Quote("a/"+path), Quote("b/"+path)
	d := Diff{Header: "diff --git " + from + " " + to + "\n"}
	if strings.Contains(path, " ") {
		// A tab shows where a name with spaces ends.
		from, to = from+"\t", to+"\t"
	}
	switch {
	case before.Mode == "":
		d.Header, from = d.Header+"new file mode "+after.Mode+"\n", "/dev/null"
	case after.Mode == "":
		d.Header, to = d.Header+"deleted file mode "+before.Mode+"\n", "/dev/null"
	case before.Mode != after.Mode:
		d.Header += "old mode " + before.Mode + "\nnew mode " + after.Mode + "\n"
	}
	switch {
	case before.Key == after.Key:
	case isBinary(before.Content) || isBinary(after.Content):
		d.Header += "index " + blobID(before, isSHA256) + ".." + blobID(after, isSHA256) + "\nGIT binary patch\n"
		d.Hunks, d.IsBinary = binaryLiteral(after.Content)+binaryLiteral(before.Content), true
	default:
		lines := compare(before.Key, after.Key)
		if before.Key != before.Content || after.Key != after.Content {
			restoreContent(lines, before.Content, after.Content)
		}
		d.Header += "--- " + from + "\n+++ " + to + "\n"
		d.Hunks, d.Added, d.Removed = hunks(lines), count(lines, added), count(lines, removed)
	}
	return d
}

func isBinary(content string) bool { return strings.Contains(content, "\x00") }

func linesOf(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// CountLines returns how many lines a diff of two contents adds and removes. Binary content has no
// lines.
func CountLines(before, after string) (linesAdded, linesRemoved int) {
	if isBinary(before) || isBinary(after) {
		return 0, 0
	}
	head, tail := commonEnds(before, after)
	lines := appendDiff(nil, linesOf(before[head:len(before)-tail]), linesOf(after[head:len(after)-tail]))
	return count(lines, added), count(lines, removed)
}

// restoreContent replaces each line of a diff of Keys with the same line of the Content.
func restoreContent(lines []line, before, after string) {
	next := func(content *string) string {
		end := cmp.Or(strings.IndexByte(*content, '\n')+1, len(*content))
		text := (*content)[:end]
		*content = (*content)[end:]
		return text
	}
	for i, l := range lines {
		if l.mark != added {
			lines[i].text = next(&before)
		}
		if l.mark != removed {
			lines[i].text = next(&after)
		}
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
