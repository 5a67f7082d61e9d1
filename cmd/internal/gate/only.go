package gate

import (
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/usage"
)

// maxFiles is how many files --only names. The rest are counted.
const maxFiles = 90

// CheckGlob refuses a pattern of --only that is empty or malformed.
func CheckGlob(glob string) error {
	if glob = strings.TrimPrefix(glob, "!"); glob == "" || !doublestar.ValidatePattern(glob) {
		return errors.New("want a glob such as src/** or !**/*.lock")
	}
	return nil
}

// Globs are the patterns of --only. Each may start with !, which makes it an exclusion.
type Globs []string

// Allow reports whether the globs allow a file, which may have several names. The last glob that
// matches any of the names decides. If no glob matches, the file is allowed only if the first glob
// is an exclusion and the file's first name is relative.
func (globs Globs) Allow(names ...string) bool {
	for _, glob := range slices.Backward(globs) {
		glob, excludes := strings.CutPrefix(glob, "!")
		if slices.ContainsFunc(names, func(name string) bool { return matches(strings.TrimPrefix(glob, "./"), name) }) {
			return !excludes
		}
	}
	return strings.HasPrefix(globs[0], "!") && !runpath.IsAbsolute(names[0])
}

// matches reports whether a glob matches a path. A glob that names a folder matches everything in
// that folder. Only an absolute glob matches a file outside the run's folder.
func matches(glob, path string) bool {
	if runpath.IsAbsolute(glob) != runpath.IsAbsolute(path) {
		return false
	}
	if path == glob || doublestar.MatchUnvalidated(glob, path) {
		return true
	}
	isFolder := strings.HasSuffix(glob, "/") || !strings.HasSuffix(glob, "*")
	return isFolder && doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/")+"/**", path)
}

// onlyHandler applies --only to the net changes of the runs in each folder.
func (g *Gates) onlyHandler() loop.Handler {
	if g.Only == nil {
		return loop.Handler{}
	}
	var dirs []string
	byDir := map[string][]*dedup.Run{}
	var unseen verdict.Quota
	return loop.Handler{
		UsesDisk: true,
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

func (g *Gates) judgeFiles(runs []*dedup.Run, named *verdict.Quota) {
	judge := func(path, change string) {
		if !g.Only.Allow(path) && named.Allows(maxFiles) {
			g.fail("--only does not allow " + patch.Quote(path) + ", which " + change)
		}
	}
	for _, f := range dedup.Net(runs...) {
		judge(f.Path, "was "+string(f.Change))
	}
	for _, r := range runs {
		for _, path := range r.Unsure {
			judge(path, "an edit that never ended may have changed")
		}
	}
}
