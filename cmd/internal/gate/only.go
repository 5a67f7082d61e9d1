package gate

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/usage"
)

// maxFiles is how many files --only names. The rest are counted.
const maxFiles = 90

// onlyHandler applies --only to the net changes of the runs in each folder.
func (g *Gates) onlyHandler() loop.Handler {
	if g.Only == nil {
		return loop.Handler{}
	}
	var dirs []string
	byDir := map[string][]*dedup.Run{}
	var unseen verdict.Quota
	return loop.Handler{
		Needs: loop.Needs{Comparisons: true}, UsesDisk: true,
		Run: func(r usage.PricedRun) error {
			if why := g.whyChangesUnknown(r.Run); why != "" && unseen.Allows(verdict.MaxWarnings) {
				g.fail("--only: " + why)
			}
			if byDir[r.Dir] == nil {
				dirs = append(dirs, r.Dir)
			}
			byDir[r.Dir] = append(byDir[r.Dir], r.Run)
			return nil
		},
		End: func() error {
			var named verdict.Quota
			for _, dir := range dirs {
				g.judgeFiles(byDir[dir], &named)
			}
			if more := named.Over(maxFiles); more > 0 {
				g.fail("--only does not allow " + display.Count(more, "more file"))
			}
			return nil
		},
	}
}

func (g *Gates) whyChangesUnknown(r *dedup.Run) string {
	switch {
	case r.Unrecorded() != "":
		return g.Judge.Unrecorded(r)
	case !r.HasInit && !r.SawDisk():
		return g.Judge.OfRun(r, "was not seen from its start, so its changes were not recorded")
	}
	return ""
}

// judgeFiles fails the gate for each changed file that --only does not allow. The runs must all have the
// same folder. named limits how many files get a message.
func (g *Gates) judgeFiles(runs []*dedup.Run, named *verdict.Quota) {
	folders, refused := g.namesOfFolder(runs[0]), map[string]bool{}
	refuse := func(path, why string) {
		if !refused[path] && named.Allows(maxFiles) {
			g.fail("--only does not allow " + patch.Quote(path) + ", which " + why)
		}
		refused[path] = true
	}
	for _, f := range dedup.Net(runs...) {
		if !g.Only.Allows(f.Path, folders...) {
			refuse(f.Path, "was "+string(f.Change))
		}
	}
	for _, r := range runs {
		for _, path := range r.Unsure {
			if !g.Only.Allows(path, folders...) {
				refuse(path, "an unfinished edit may have changed")
			}
		}
		for _, f := range cmp.Or(r.Record, new(wire.ProcessInfo)).Ignored {
			path := runpath.Relative("./"+f.DiskPath, r.Dir)
			if f.IsFolder() && g.Only.Names(path, folders...) || !f.IsFolder() && g.Only.Excludes(path, folders...) {
				refuse(path, "git ignores, and which was "+string(f.Change))
			}
		}
	}
}

// namesOfFolder returns the absolute paths by which the user may know a run's folder. There are several
// if the agent is in a container, or if the folder is reached through a symlink.
func (g *Gates) namesOfFolder(r *dedup.Run) []string {
	names := []string{r.Dir}
	if r.Record != nil {
		names = append(names, r.Record.Cwd, path.Join(r.Record.Top, r.Record.Subfolder))
	}
	if resolved, err := filepath.EvalSymlinks(g.Dir); err == nil && slices.Contains(names, resolved) {
		names = append(names, g.Dir)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// GuardsFolder reports whether --only needs to know what changes inside a folder that git ignores.
// folder is relative to dir, which is the run's folder.
func (g *Gates) GuardsFolder(dir, folder string) bool {
	resolved, _ := filepath.EvalSymlinks(dir) // after an error it is empty
	return g.Only.Names(folder, g.namesOfFolder(&dedup.Run{Dir: dir, Record: &wire.ProcessInfo{Cwd: resolved}})...)
}
