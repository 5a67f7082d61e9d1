package patch

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/paths"
)

// A File is the net change of one file.
type File struct {
	dedup.FileChange
	Diff // zero if Unknown is set

	Unknown bool // the stream lacks its content, or does not say where the run's folder is
	Outside bool // it is not in the run's folder, or it is inside .git, so no patch can hold it
	// OnlySecrets is set if its Diff is empty, but may not be once it is unmasked.
	OnlySecrets bool
}

// Net returns what runs, taken in order, did to each file, from its first known
// content to its last. A file that ends as it began is left out.
func Net(runs ...*dedup.Transcript) (files []File) {
	var changes dedup.Changes
	hasFolder := map[string]bool{} // by run
	for _, run := range runs {
		hasFolder[run.ID] = run.Cwd != ""
		for _, change := range run.Changes {
			change.Dir = "" // one patch has one folder
			changes.Add(change)
		}
	}
	for _, change := range changes.Net() {
		f, outside := File{FileChange: change}, isOutside(change.Path)
		f.Outside = outside && hasFolder[f.RunID]
		f.Unknown = !f.HasContent() || outside && !f.Outside
		if !f.Unknown {
			f.Diff = Of(change)
		}
		same := !f.Unknown && f.Diff == Diff{}
		f.OnlySecrets = same && f.IsMasked && strings.Contains(f.After.Value, "***")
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
			first = paths.Absolute(run.Cwd, "")
		} else if run.Cwd != "" && paths.Absolute(run.Cwd, "") != first {
			other = run.Cwd
		}
		if len(run.Changes) > 0 {
			editing = append(editing, run)
		}
	}
	if other != "" {
		return nil, fmt.Errorf("the runs are in different folders, such as %s and %s", first, other)
	}
	slices.SortFunc(editing, func(a, b *dedup.Transcript) int { return a.Number - b.Number })
	return Net(editing...), nil
}

// Of returns a change as a Diff, which is zero if its content is not known.
func Of(f dedup.FileChange) Diff {
	if !f.HasContent() {
		return Diff{}
	}
	before, after := &f.Before.Value, &f.After.Value
	switch f.Change {
	case wire.Created:
		before = nil
	case wire.Deleted:
		after = nil
	}
	return Between(f.Path, before, after)
}

func isOutside(path string) bool {
	refused := func(part string) bool { return part == ".." || part == "." || strings.EqualFold(part, ".git") }
	return paths.IsAbsolute(path) || strings.Contains(path, "\x00") || slices.ContainsFunc(strings.Split(path, "/"), refused)
}
