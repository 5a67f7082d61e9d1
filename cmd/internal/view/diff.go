package view

import (
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/paths"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/usage"
)

// Diff prints the runs' edits as one patch. The working folder is dir.
func (o *Output) Diff(format Format, dir string) loop.Handler {
	return overRuns(needing(loop.Details|loop.Contents), func(runs iter.Seq[usage.Record]) error {
		files, err := patch.OfRuns(withNotes(runs, dir, o.Judge))
		if err != nil {
			return fmt.Errorf(`%w; choose one folder with --where '.cwd == "FOLDER"'`, err)
		}
		files = slices.DeleteFunc(files, func(file patch.File) bool { return leaveOut(file, o.Judge) })
		switch format {
		case JSON:
			return o.printAll(record.Each(slices.Values(files), (*record.Maker).Diff))
		case Stat:
			return patch.WriteStat(o.defused(), files, o.patchOptions())
		}
		return patch.Write(o.w, files, o.patchOptions())
	})
}

// withNotes yields each run, and says what its patch will lack or need. The
// working folder is dir.
func withNotes(runs iter.Seq[usage.Record], dir string, j *verdict.Judge) iter.Seq[*dedup.Run] {
	return func(yield func(*dedup.Run) bool) {
		subfolder := pathInRepository(dir)
		for r := range runs {
			for _, file := range r.Unsure {
				j.Stderr.Say("an edit of " + file + " never ended, so the patch lacks it even if it was made")
			}
			if subfolder != "" && len(r.Changes) > 0 && strings.HasSuffix(paths.Absolute(r.Cwd, ""), "/"+subfolder) {
				j.Stderr.Say("the run was in a subfolder of the repository, so git apply skips its files unless given --directory=" + subfolder)
				subfolder = "" // it is said once
			}
			if !yield(r.Run) {
				return
			}
		}
	}
}

// pathInRepository returns where dir is in its git repository, or "" at the top or outside one.
func pathInRepository(dir string) string {
	below := ""
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return below
		}
		below = path.Join(filepath.Base(dir), below)
	}
	return ""
}

// leaveOut reports whether a patch cannot hold a file, and says so.
func leaveOut(file patch.File, j *verdict.Judge) bool {
	switch {
	case file.Outside:
		j.Stderr.Say("left out " + file.Path + ", which is outside the run's folder")
	case file.Refused:
		j.Stderr.Say("left out " + file.Path + ", a path that git would refuse")
	case file.Lacks != "":
		j.Incomplete("left out " + file.Path + ", since " + file.Lacks)
	case file.Unknown:
		j.Incomplete("left out " + file.Path + ", since the stream does not show its content before and after, or its folder")
	default:
		return false
	}
	return true
}
