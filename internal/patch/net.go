package patch

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/paths"
)

// A File is the net change of one file.
type File struct {
	wire.FileChange
	Diff // zero if Unknown is set

	Unknown bool // the stream lacks its content, or does not say where the run's folder is
	Outside bool // it is not in the run's folder, so no patch can hold it
	Refused bool // git would refuse a patch that named it
}

// Net returns what runs, taken in order, did to each file, from its first known
// content to its last. A file that ends as it began is left out.
func Net(runs ...*dedup.Run) (files []File) {
	var inOneFolder []*dedup.Run
	hasFolder := map[string]bool{} // by run
	for _, run := range runs {
		hasFolder[run.ID] = run.Cwd != ""
		moved := *run
		moved.Dir = ""
		inOneFolder = append(inOneFolder, &moved)
	}
	for _, change := range dedup.Net(inOneFolder...) {
		outside := paths.IsAbsolute(change.Path)
		change.Path = strings.TrimPrefix(change.Path, "./") // as in ./~/a
		f := File{FileChange: change, Refused: !outside && isRefused(change)}
		f.Outside = outside && hasFolder[f.RunID]
		f.Unknown = !f.HasContent() || outside && !f.Outside
		if !f.Unknown {
			f.Diff = Of(change)
		}
		if f.Unknown || f.Diff != (Diff{}) {
			files = append(files, f)
		}
	}
	return files
}

// OfRuns is Net for runs in any order, which it takes by their start or else as they were read. It
// refuses runs in different folders, whose paths one patch could not tell apart.
func OfRuns(runs iter.Seq[*dedup.Run]) ([]File, error) {
	var editing []*dedup.Run
	var first, other string
	for run := range runs {
		if run.Cwd != "" && first == "" {
			first = paths.Absolute(run.Dir, "")
		} else if run.Cwd != "" && paths.Absolute(run.Dir, "") != first {
			other = run.Dir
		}
		if len(run.Changes) > 0 || run.SawDisk() {
			editing = append(editing, run)
		}
	}
	if other != "" {
		return nil, fmt.Errorf("the runs are in different folders, such as %s and %s", first, other)
	}
	slices.SortFunc(editing, func(a, b *dedup.Run) int { return a.Number - b.Number })
	return Net(editing...), nil
}

// isRefused knows the names that git keeps for itself, also as NTFS and HFS+ would read them.
func isRefused(f wire.FileChange) bool {
	name := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, f.Path)
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		bare, _, _ := strings.Cut(part, ":")
		bare = strings.TrimRight(bare, ". ")
		if bare == ".git" || bare == "git~1" || bare == ".gitmodules" && (f.AfterMode == link || f.BeforeMode == link) {
			return true
		}
	}
	return strings.Contains(name, "\x00") || slices.ContainsFunc(strings.Split(f.Path, "/"), func(part string) bool { return part == ".." || part == "." })
}
