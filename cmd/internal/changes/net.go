// Package changes turns the changes of runs into one patch, and writes it out.
package changes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/runpath"
)

// A File is the net change of one file.
type File struct {
	dedup.FileChange
	patch.Diff // zero if Unknown is set

	Unknown bool // the stream lacks the file's content, or does not name the run's folder
	Outside bool // it is outside the folder that the patch's paths start from
	Refused bool // git would refuse a patch that named it
	Ignored bool // git ignores it, so only its Path is given
}

// net returns what the runs did to each file, from its first known content to its last. The paths
// of all the runs must be relative to the same folder. A file that ends as it began is left out.
func net(runs []*dedup.Run) (files []File) {
	var inOneFolder []*dedup.Run
	byID := map[string]*dedup.Run{}
	for _, run := range runs {
		moved := *run
		moved.Dir = ""
		inOneFolder, byID[run.ID] = append(inOneFolder, &moved), run
	}
	for _, change := range dedup.Net(inOneFolder...) {
		run, outside := byID[change.RunID], runpath.IsAbsolute(change.Path)
		change.Path = strings.TrimPrefix(change.Path, "./") // as in ./~/a
		f := File{FileChange: change, Refused: !outside && isRefused(change), Outside: outside && run.Cwd != ""}
		f.Unknown = !f.HasContent() || outside && !f.Outside
		if !f.Unknown {
			f.Diff = change.Diff()
		}
		if f.Unknown || f.Diff != (patch.Diff{}) {
			files = append(files, f)
		}
	}
	return files
}

// A Patch gathers the net changes of several runs. Its paths start from the top of the git work
// tree, as in git diff. The zero value is ready to use.
type Patch struct {
	runs          []*dedup.Run // the runs that have changes or a snapshot of the disk
	ignored       map[string]bool
	top, otherTop string
}

// Add adds a run. subfolder is the path from the top of the run's work tree to the run's folder.
func (p *Patch) Add(run *dedup.Run, subfolder string) {
	top := strings.TrimSuffix(runpath.Absolute(run.Dir, ""), "/"+subfolder)
	if run.Cwd != "" && p.top == "" {
		p.top = top
	} else if run.Cwd != "" && top != p.top {
		p.otherTop = top
	}
	if p.ignored == nil {
		p.ignored = map[string]bool{}
	}
	if len(run.Changes) > 0 || run.SawDisk() {
		p.runs = append(p.runs, fromTop(run, top, subfolder, p.ignored))
	}
}

// Flush returns the net change of each file. Runs are combined in order of their start times, or in the
// order of reading if the times are unknown. Flush refuses runs from different work trees, since one
// patch could not tell their paths apart.
func (p *Patch) Flush() ([]File, error) {
	if p.otherTop != "" {
		return nil, fmt.Errorf("the runs are in different folders, such as %s and %s", p.top, p.otherTop)
	}
	slices.SortFunc(p.runs, func(a, b *dedup.Run) int { return a.Number - b.Number })
	files := net(p.runs)
	for _, name := range slices.Sorted(maps.Keys(p.ignored)) {
		files = append(files, File{FileChange: dedup.FileChange{FileChange: wire.FileChange{Path: name}}, Ignored: true})
	}
	return files, nil
}

// fromTop returns a copy of a run whose paths start from the top of its work tree. A file that git
// ignores is left out of the copy, and its path is added to ignored.
func fromTop(run *dedup.Run, top, subfolder string, ignored map[string]bool) *dedup.Run {
	moved := *run
	moved.Changes = nil
	for _, f := range run.Changes {
		absolute := runpath.Absolute(f.Path, run.Dir)
		switch name := path.Join(subfolder, cmp.Or(f.DiskPath, f.Path)); {
		case strings.HasPrefix(name, "../"): // outside the work tree, so the path stays absolute
		case f.DiskPath != "" || !runpath.IsAbsolute(f.Path):
			f.Path = runpath.Relative("./"+name, "/top") // the ./ keeps a folder named ~ from meaning home
		case subfolder != "":
			f.Path = runpath.Relative(absolute, top)
		}
		isUnwatched := f.DiskPath == "" && run.Record != nil && slices.Contains(run.Record.Unwatched, absolute)
		if isUnwatched && !runpath.IsAbsolute(f.Path) && !isRefused(f) {
			ignored[f.Path] = true
		} else {
			moved.Changes = append(moved.Changes, f)
		}
	}
	return &moved
}

// isRefused reports whether git apply would refuse a whole patch because it names this file.
func isRefused(f dedup.FileChange) bool {
	isLink := f.AfterMode == wire.LinkMode || f.BeforeMode == wire.LinkMode
	return runpath.IsInGit(f.Path) || isLink && runpath.HasPart(f.Path, ".gitmodules") || strings.Contains(f.Path, "\x00") ||
		slices.ContainsFunc(strings.Split(f.Path, "/"), func(part string) bool { return part == ".." || part == "." })
}
