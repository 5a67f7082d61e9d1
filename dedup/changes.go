package dedup

import (
	"cmp"
	"slices"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/runpath"
)

// Net returns the net change that runs made to each file, in order of first change.
//
// The runs are applied in order of their start times. A run with no start time keeps its place in
// the list. If somebody else changed a file between two runs, the file's change has no content. If
// the runs had different folders, the paths are absolute.
func Net(runs ...*Run) []FileChange {
	runs = byStart(runs)
	dirs := map[string]bool{}
	onDisk := map[string]*Run{} // by process: the run whose snapshot covers all the process's runs
	for _, r := range runs {
		if r.Dir != "" {
			dirs[runpath.Absolute(r.Dir, "")] = true
		}
		if r.SawDisk() {
			onDisk[r.Record.Process] = r
		}
	}
	var all changes
	for _, r := range runs {
		last := r
		if r.Record != nil && !r.SawDisk() {
			last = cmp.Or(onDisk[r.Record.Process], r)
		}
		for _, f := range r.Changes {
			if last != r && last.snapshotCovers(f.Path, r.Dir) {
				continue
			}
			if len(dirs) > 1 {
				f.Path = runpath.Absolute(f.Path, r.Dir)
			}
			if earlier := all.find(f.Path); earlier != nil && f.Lacks == "" {
				f.Lacks = earlier.gapBefore(f)
			}
			all.add(f)
		}
	}
	return all.net()
}

// byStart sorts the runs that have a start time among themselves, and leaves the others in place.
func byStart(runs []*Run) []*Run {
	timed := slices.DeleteFunc(slices.Clone(runs), func(r *Run) bool { return r.StartedAt.IsZero() })
	slices.SortStableFunc(timed, func(a, b *Run) int { return a.StartedAt.Compare(b.StartedAt) })
	sorted := slices.Clone(runs)
	for i, r := range runs {
		if !r.StartedAt.IsZero() {
			sorted[i], timed = timed[0], timed[1:]
		}
	}
	return sorted
}

// gapBefore says why the next run's change may not start from the state in which f left the file.
// It returns "" if there is no such gap.
func (f *netFile) gapBefore(next FileChange) string {
	gone, isNew := f.last == wire.Deleted, next.Change == wire.Created
	modeDiffers := f.AfterMode != "" && next.BeforeMode != "" && f.AfterMode != next.BeforeMode
	switch {
	case gone && isNew:
		return ""
	case !gone && !isNew && (!f.After.Known && f.afterHash == 0 || !next.Before.Known && next.beforeHash == 0), next.Change == wire.Written:
		return "the stream does not show whether it changed between the runs"
	case gone || isNew || f.After != next.Before || f.afterHash != next.beforeHash || modeDiffers:
		return "somebody else changed it between the runs"
	}
	return ""
}

// changes combines successive changes into one net change for each file. The zero value is ready to
// use.
type changes struct {
	files []netFile
	index map[string]int // by path
}

// A netFile has the Before of a file's first change, and the After of its last.
type netFile struct {
	FileChange
	first, last wire.Change
}

// find returns nil for a file that has not changed yet.
func (cs *changes) find(path string) *netFile {
	if i, ok := cs.index[path]; ok {
		return &cs.files[i]
	}
	return nil
}

// add records a change. Changes must be added in the order in which they happened.
func (cs *changes) add(next FileChange) {
	if f := cs.find(next.Path); f != nil {
		f.last, f.After, f.afterKey, f.afterHash, f.RunID = next.Change, next.After, next.afterKey, next.afterHash, next.RunID
		f.LinesAdded, f.LinesRemoved = wire.Maybe[int64]{}, wire.Maybe[int64]{}
		f.AfterMode, f.Lacks = cmp.Or(next.AfterMode, f.AfterMode), cmp.Or(f.Lacks, next.Lacks)
		return
	}
	cs.index = withKey(cs.index, next.Path, len(cs.files))
	cs.files = append(cs.files, netFile{next, next.Change, next.Change})
}

// net returns the net change of each file. It leaves out a file that was created and then deleted,
// or edited and then restored.
func (cs *changes) net() (net []FileChange) {
	for _, f := range cs.files {
		if f.Lacks != "" {
			f.Before, f.After = wire.Maybe[string]{}, wire.Maybe[string]{}
		}
		if f.Change = f.net(); f.Change != "" && !f.isRestored() {
			net = append(net, f.FileChange)
		}
	}
	return net
}

func (f *netFile) net() wire.Change {
	switch {
	case f.last == wire.Deleted && f.first == wire.Created:
		return ""
	case f.last == wire.Deleted:
		return wire.Deleted
	case f.first == wire.Deleted:
		return wire.Modified
	}
	return f.first
}

// noteChange records what a call that is about to end did to its file.
func (s *stream) noteChange(r *openRun, c *Call) {
	earlier := r.changes.find(c.Path)
	if earlier != nil && earlier.last != wire.Deleted {
		c.prior = earlier.After
	}
	if c.Change == wire.Created && earlier == nil && r.read[c.Path] {
		c.Change, c.LinesRemoved = wire.Modified, wire.Maybe[int64]{}
	}
	switch {
	case c.Tool == wire.ReadTool && c.Status == CallOK && c.Path != "":
		r.read = withKey(r.read, c.Path, true)
	case c.IsUnfinishedEdit():
		r.Unsure = append(r.Unsure, c.Path)
	case c.Change == "" || c.Path == "":
	case s.omit.Has(wire.OmitContents|wire.OmitComparisons) && r.Record == nil: // with a Record, contents are compared with the disk
		r.changes.add(c.bareChange())
	default:
		r.changes.add(c.FileChange())
	}
}

// completeChanges counts the lines of a run's Changes, and drops their content if it is not needed.
func (s *stream) completeChanges(r *Run) {
	for i := range r.Changes {
		f := &r.Changes[i]
		if !s.omit.Has(wire.OmitComparisons) {
			f.countLines()
		}
		if s.omit.Has(wire.OmitContents) {
			f.dropContent()
		}
	}
}

// Lines returns how many lines the run's Changes add and remove. Both numbers are unknown if any
// file's content is unknown, or if a snapshot of the disk failed.
func (r *Run) Lines() (added, removed wire.Maybe[int64]) {
	isKnown := r.Record == nil || !r.Record.LookFailed
	for _, f := range r.Changes {
		added.Value, removed.Value, isKnown = added.Value+f.LinesAdded.Value, removed.Value+f.LinesRemoved.Value, isKnown && f.LinesAdded.Known
	}
	if !isKnown {
		return wire.Maybe[int64]{}, wire.Maybe[int64]{}
	}
	return wire.Known(added.Value), wire.Known(removed.Value)
}

// move makes dir the run's folder, and rewrites the run's paths relative to it. It does nothing if
// dir is empty.
func (r *openRun) move(dir string) {
	if dir == "" {
		return
	}
	respell := func(path string) string { return runpath.Relative(runpath.Absolute(path, r.Dir), dir) }
	clear(r.changes.index)
	for i := range r.changes.files {
		f := &r.changes.files[i]
		f.Path = respell(f.Path)
		r.changes.index[f.Path] = i
	}
	for i, path := range r.Unsure {
		r.Unsure[i] = respell(path)
	}
	r.Dir, r.read = dir, nil
}
