package dedup

import (
	"cmp"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/paths"
)

// FileChange returns what a call that has ended did to its file, with the content.
// Its Change is empty if it did nothing.
func (c *Call) FileChange() wire.FileChange {
	f := c.bareChange()
	if f.Change != "" {
		contents := c.Contents()
		f.Before, f.After, f.IsMasked = contents.Before, contents.After, c.masker != nil
	}
	return f
}

func (c *Call) bareChange() wire.FileChange {
	if c.Path == "" {
		return wire.FileChange{}
	}
	f := wire.FileChange{Path: c.Path, Change: c.Change, RunID: c.RunID}
	if c.file != nil {
		f.BeforeMode, f.AfterMode, f.Lacks = c.file.BeforeMode, c.file.AfterMode, c.file.Lacks
	}
	return f
}

// Net returns what runs, taken in order, did to each file on balance, in order of first
// change. Where they had different folders, paths are absolute.
func Net(runs ...*Run) []wire.FileChange {
	dirs := map[string]bool{}
	onDisk := map[string]*Run{} // by process, the run that has the changes of all of its runs
	for _, r := range runs {
		if r.Dir != "" {
			dirs[paths.Absolute(r.Dir, "")] = true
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
			if last != r && last.watched(f.Path, r.Dir) {
				continue
			}
			if len(dirs) > 1 {
				f.Path = paths.Absolute(f.Path, r.Dir)
			}
			all.add(f)
		}
	}
	return all.net()
}

// changes nets what happens to files. The zero value is ready to use.
type changes struct {
	files []netFile
	index map[string]int // by path
}

// A netFile has the Before of a file's first change, and the After of its last.
type netFile struct {
	wire.FileChange
	first, last wire.Change
}

// add takes a change that came after all the others.
func (cs *changes) add(next wire.FileChange) {
	if i, ok := cs.index[next.Path]; ok {
		f := &cs.files[i]
		f.last, f.After, f.RunID = next.Change, next.After, next.RunID
		f.AfterMode, f.Lacks = cmp.Or(next.AfterMode, f.AfterMode), cmp.Or(f.Lacks, next.Lacks)
		return
	}
	if cs.index == nil {
		cs.index = map[string]int{}
	}
	cs.index[next.Path] = len(cs.files)
	cs.files = append(cs.files, netFile{next, next.Change, next.Change})
}

// net leaves out a file that was created and then deleted.
func (cs *changes) net() (net []wire.FileChange) {
	for _, f := range cs.files {
		if f.Change = f.net(); f.Change != "" {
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

// noteChange takes a call that is about to end.
func (s *stream) noteChange(r *openRun, c *Call) {
	switch {
	case c.IsUnfinishedEdit():
		r.Unsure = append(r.Unsure, c.Path)
	case c.Change == "" || c.Path == "":
	case s.omit.Has(wire.OmitContents) && r.Record == nil: // otherwise it is held against the disk
		r.changes.add(c.bareChange())
	default:
		r.changes.add(c.FileChange())
	}
}
