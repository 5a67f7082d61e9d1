package dedup

import (
	"bytes"
	"iter"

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
	from := diffSource(o.Diff)
	switch {
	case from == "/dev/null":
		return Created
	case from != "" || o.Before != nil:
		return Modified
	}
	return Written
}

// diffSource returns the old file's name from a diff's header, if it has one.
func diffSource(diff scan.Quoted) string {
	// The header ends at the first hunk. A removed "-- comment" looks like its
	// first line, but no "+++" follows that.
	var previous []byte
	for len(diff) > 0 && diff[0] != '@' {
		var line scan.Quoted
		line, diff = diff.CutLine()
		text := line.Append(nil)
		if name, ok := bytes.CutPrefix(previous, []byte("--- ")); ok && bytes.HasPrefix(text, []byte("+++ ")) {
			name, _, _ = bytes.Cut(name, []byte{'\t'})
			return string(bytes.TrimSpace(name))
		}
		previous = text
	}
	return ""
}

// Changes adds up what calls did to files. The zero value is ready to use.
type Changes struct {
	files []file
	index map[string]int
}

type file struct {
	path        string
	first, last Change
}

// Add takes a call that has ended.
func (cs *Changes) Add(c *Call) {
	if c.Change == "" || c.Path == "" {
		return
	}
	if i, ok := cs.index[c.Path]; ok {
		cs.files[i].last = c.Change
		return
	}
	if cs.index == nil {
		cs.index = map[string]int{}
	}
	cs.index[c.Path] = len(cs.files)
	cs.files = append(cs.files, file{c.Path, c.Change, c.Change})
}

// All yields each path with its net change, in order of first change. A file
// that was created and then deleted is left out.
func (cs *Changes) All() iter.Seq2[string, Change] {
	return func(yield func(string, Change) bool) {
		for _, f := range cs.files {
			if net := f.net(); net != "" && !yield(f.path, net) {
				return
			}
		}
	}
}

func (f file) net() Change {
	switch {
	case f.last == Deleted && f.first == Created:
		return ""
	case f.last == Deleted:
		return Deleted
	case f.first == Deleted:
		return Modified
	}
	return f.first
}
