package view

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/changes"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/internal/snapshot"
)

// Diff prints the runs' changes as one patch. dir is the current folder.
func (o *Output) Diff(format Format, dir string) loop.Handler {
	var patch changes.Patch
	h := loop.Handler{Needs: loop.Needs{Contents: true}, UsesDisk: true}
	h.Run = func(r run) error {
		for _, file := range r.Unsure {
			o.Judge.Stderr.Say("an edit of " + file + " never ended, so the patch lacks it even if it was made")
		}
		if r.Record != nil && r.Record.EndedAt.IsZero() && snapshot.IsNearby(r.Record.Cwd, dir) {
			r.Record.Unwatched = ignoredEdits(o.Context, r.Run)
		}
		patch.Add(r.Run, subfolderOf(r.Run, dir))
		return nil
	}
	h.End = func() error {
		files, err := patch.Flush()
		if err != nil {
			return fmt.Errorf(`%w; choose one folder with --where '.cwd == "FOLDER"'`, err)
		}
		files = slices.DeleteFunc(files, func(file changes.File) bool { return leaveOut(file, o.Judge) })
		switch format {
		case JSON:
			return rowView[changes.File]{record: records.Diffs}.jsonRows(o).writeAll(files)
		case Stat:
			return changes.WriteStat(o.defused(), files, o.patchOptions())
		}
		return changes.Write(o.w, files, o.patchOptions())
	}
	return h
}

// ignoredEdits asks git which of a run's edited files it ignores. It is needed for a log that was
// truncated before cstream could record the ignored files.
func ignoredEdits(ctx context.Context, r *dedup.Run) []string {
	files := map[string]string{}
	for _, f := range r.Changes {
		if !runpath.IsAbsolute(f.Path) {
			files[runpath.Absolute(f.Path, r.Dir)] = filepath.Join(r.Record.Cwd, f.Path)
		}
	}
	return snapshot.MayIgnore(ctx, files, nil)
}

// subfolderOf returns the path from the top of a run's work tree to the run's folder. A log of format 4
// or later records this path. For other logs it is worked out from the run's folder, if that folder
// exists on this machine. Otherwise dir's path within its own work tree is used, if the run's folder
// ends with the same path.
func subfolderOf(r *dedup.Run, dir string) string {
	if r.Record != nil && r.Record.Format > 3 {
		return r.Record.Subfolder
	}
	for _, folder := range []string{r.Dir, dir} {
		if !snapshot.IsNearby(folder, dir) {
			continue
		}
		at, _ := snapshot.Locate(folder) // after an error it has no Top
		matchesRun := folder == r.Dir || strings.HasSuffix(runpath.Absolute(r.Dir, ""), "/"+at.Subfolder)
		if _, err := os.Stat(folder); err == nil && at.Top != "" && matchesRun {
			return at.Subfolder
		}
	}
	return ""
}

// leaveOut reports whether a file must be left out of the patch. If so, it says why on stderr.
func leaveOut(file changes.File, j *verdict.Judge) bool {
	switch {
	case file.Outside:
		j.Stderr.Say("left out " + file.Path + ", which is outside the run's work tree")
	case file.Refused:
		j.Stderr.Say("left out " + file.Path + ", a path that git would refuse")
	case file.Ignored:
		j.Stderr.Say("left out " + file.Path + ", which git ignores")
	case file.Lacks != "":
		j.Report(verdict.Incomplete, "left out "+file.Path+", since "+file.Lacks)
	case file.Unknown:
		j.Report(verdict.Incomplete, "left out "+file.Path+", since the stream does not show its old and new content, or its folder")
	default:
		return false
	}
	return true
}
