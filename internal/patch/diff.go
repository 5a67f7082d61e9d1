// Package patch writes changes to files in git's format.
package patch

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
)

// A Diff is one file's change. The zero value is no change.
type Diff struct {
	// Header runs from "diff --git" to the +++ line. An empty file that is
	// created or deleted has, as in git, no --- and +++ lines and no Hunks.
	Header string
	Hunks  string // from the first @@ on

	Added, Removed int  // lines
	IsBinary       bool // its Hunks are for git alone
}

// Text returns the Hunks that a person can read.
func (d Diff) Text() string {
	if d.IsBinary {
		return ""
	}
	return d.Hunks
}

// String returns the diff as git apply reads it. The diffs of several files
// make one patch when they are joined.
func (d Diff) String() string { return d.Header + d.Hunks }

// Of returns a change as a Diff, which is zero if its content is not known or is the same.
// Its path is relative and has forward slashes.
//
// The diff is the shortest there is, unless hundreds of lines have changed places. It may
// then be a little longer, and it still applies exactly.
func Of(f wire.FileChange) Diff { return diffOf(f, sha1.New) }

func diffOf(f wire.FileChange, newHash func() hash.Hash) Diff {
	if !f.HasContent() {
		return Diff{}
	}
	before := side{cmp.Or(f.BeforeMode, f.AfterMode, wire.RegularMode), f.Before.Value, cmp.Or(f.BeforeKey, f.Before.Value)}
	after := side{cmp.Or(f.AfterMode, before.mode), f.After.Value, cmp.Or(f.AfterKey, f.After.Value)}
	switch {
	case f.Change == wire.Created:
		before = side{}
	case f.Change == wire.Deleted:
		after = side{}
	case (before.mode == wire.LinkMode) != (after.mode == wire.LinkMode): // git has no one step for that
		gone, come := between(f.Path, before, side{}, newHash), between(f.Path, side{}, after, newHash)
		return Diff{Header: gone.Header, Hunks: gone.Hunks + come.String(), Added: come.Added, Removed: gone.Removed, IsBinary: gone.IsBinary || come.IsBinary}
	}
	return between(f.Path, before, after, newHash)
}

// A side is a file before or after. It has no mode where it does not exist.
type side struct {
	mode, content string
	key           string // is compared in the place of the content, line for line
}

func between(path string, before, after side, newHash func() hash.Hash) Diff {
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
	case before.mode == "":
		d.Header, from = d.Header+"new file mode "+after.mode+"\n", "/dev/null"
	case after.mode == "":
		d.Header, to = d.Header+"deleted file mode "+before.mode+"\n", "/dev/null"
	case before.mode != after.mode:
		d.Header += "old mode " + before.mode + "\nnew mode " + after.mode + "\n"
	}
	switch {
	case before.key == after.key:
	case strings.Contains(before.content, "\x00") || strings.Contains(after.content, "\x00"):
		d.Header += "index " + blobID(before, newHash()) + ".." + blobID(after, newHash()) + "\nGIT binary patch\n"
		d.Hunks, d.IsBinary = literal(after.content)+literal(before.content), true
	default:
		lines := compare(slices.Collect(strings.Lines(before.key)), slices.Collect(strings.Lines(after.key)))
		if before.key != before.content || after.key != after.content {
			showContent(lines, before.content, after.content)
		}
		d.Header += "--- " + from + "\n+++ " + to + "\n"
		d.Hunks, d.Added, d.Removed = hunks(lines), count(lines, added), count(lines, removed)
	}
	return d
}

// showContent puts the lines of the contents in the place of those of their keys.
func showContent(lines []line, before, after string) {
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
