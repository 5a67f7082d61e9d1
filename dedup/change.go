package dedup

import (
	"bytes"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/scan"
)

// Change is what a call did to its file. It is empty if it did nothing.
type Change string

// The changes to a file.
const (
	Created  Change = "created"
	Modified Change = "modified"
	Deleted  Change = "deleted"
	Written  Change = "written" // created or modified; the stream does not say which
)

// changeOf returns the change that a successful call made.
func changeOf(tool string, o *decode.Outcome) Change {
	if tool == "delete" {
		return Deleted
	}
	if tool != "edit" && tool != "write" && o.Diff == nil {
		return ""
	}
	if len(o.Diff) == 0 && o.LinesAdded.Value == 0 && o.LinesRemoved.Value == 0 {
		bothKnown := o.Before != nil && o.After != nil
		switch {
		case o.Before == nil && o.After != nil && len(o.After) == 0:
			return Created
		case bothKnown && bytes.Equal(o.Before, o.After), !bothKnown && o.Diff != nil:
			return ""
		}
	}
	from, to := diffHeader(o.Diff)
	switch {
	case from == "/dev/null":
		return Created
	case to == "/dev/null":
		return Deleted
	case from != "" || o.Before != nil:
		return Modified
	}
	return Written
}

// diffHeader returns the old and new names in a diff's header, if it has one.
func diffHeader(diff scan.Quoted) (from, to string) {
	name := func(line string) string {
		line, _, _ = strings.Cut(line[len("--- "):], "\t")
		return strings.TrimSpace(line)
	}
	// The header ends at the first hunk. A removed "-- comment" looks like its
	// first line, but no "+++" follows that.
	var previous string
	for len(diff) > 0 && diff[0] != '@' {
		var quoted scan.Quoted
		quoted, diff = diff.CutLine()
		line := quoted.String()
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") {
			return name(previous), name(line)
		}
		previous = line
	}
	return "", ""
}
