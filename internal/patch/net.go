package patch

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// A File is the net change of one file.
type File struct {
	dedup.ChangedFile
	Diff // zero if Unknown is set

	Unknown bool // the stream lacks its content, or does not say where the run's folder is
	Outside bool // it is not in the run's folder, or it is inside .git, so no patch can hold it
	// OnlySecrets is set if its Diff is empty, but may not be once it is unmasked.
	OnlySecrets bool
}

// Net returns what runs, taken in order, did to each file, from its first known
// content to its last. A file that ends as it began is left out.
func Net(runs ...*dedup.Transcript) (files []File) {
	type edits struct {
		first, last *dedup.Call
		hasCwd      bool
	}
	var paths []string
	byPath := map[string]*edits{}
	for _, run := range runs {
		for _, c := range run.Edits {
			if byPath[c.Path] == nil {
				paths, byPath[c.Path] = append(paths, c.Path), &edits{first: c, hasCwd: run.Cwd != ""}
			}
			byPath[c.Path].last = c
		}
	}
	for _, path := range paths {
		e := byPath[path]
		f := File{ChangedFile: dedup.ChangedFile{Path: path, Change: dedup.NetChange(e.first.Change, e.last.Change), RunID: e.last.RunID}}
		if f.Change == "" {
			continue
		}
		before, after, known := contents(e.first, e.last)
		outside := isOutside(path)
		f.Outside, f.Unknown = outside && e.hasCwd, !known || outside && !e.hasCwd
		if !f.Unknown {
			f.Diff = Between(path, before, after)
		}
		same := !f.Unknown && f.Diff == Diff{}
		f.OnlySecrets = same && e.last.IsMasked() && strings.Contains(*after, "***")
		if !same || f.OnlySecrets {
			files = append(files, f)
		}
	}
	return files
}

// OfRuns is Net for runs in any order, which it takes in the order of the input. It
// refuses runs in different folders, whose paths one patch could not tell apart.
func OfRuns(runs iter.Seq[*dedup.Transcript]) ([]File, error) {
	var editing []*dedup.Transcript
	var first, other string
	for run := range runs {
		if run.Cwd != "" && first == "" {
			first = dedup.Absolute(run.Cwd, "")
		} else if run.Cwd != "" && dedup.Absolute(run.Cwd, "") != first {
			other = run.Cwd
		}
		if len(run.Edits) > 0 {
			editing = append(editing, run)
		}
	}
	if other != "" {
		return nil, fmt.Errorf("the runs are in different folders, such as %s and %s", first, other)
	}
	slices.SortFunc(editing, func(a, b *dedup.Transcript) int { return a.Number - b.Number })
	return Net(editing...), nil
}

// OfCall returns what one call did to its file, and whether the stream shows that.
func OfCall(c *dedup.Call) (Diff, bool) {
	if c.Change == "" {
		return Diff{}, false
	}
	before, after, known := contents(c, c)
	if !known {
		return Diff{}, false
	}
	return Between(c.Path, before, after), true
}

// contents returns a file before one call and after another, nil where it is absent.
func contents(first, last *dedup.Call) (before, after *string, known bool) {
	start := first.Contents()
	end := start
	if last != first {
		end = last.Contents()
	}
	before, after = &start.Before.Value, &end.After.Value
	if first.Change == wire.Created {
		before = nil
	}
	if last.Change == wire.Deleted {
		after = nil
	}
	return before, after, (before == nil || start.Before.Known) && (after == nil || end.After.Known)
}

func isOutside(path string) bool {
	refused := func(part string) bool { return part == ".." || part == "." || strings.EqualFold(part, ".git") }
	return dedup.IsAbsolute(path) || strings.Contains(path, "\x00") || slices.ContainsFunc(strings.Split(path, "/"), refused)
}
