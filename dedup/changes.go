package dedup

import (
	"iter"

	"github.com/cstream/cstream/decode/wire"
)

// Changes adds up what calls did to files. The zero value is ready to use.
type Changes struct {
	files []file
	index map[string]int // by absolute path

	dir         string
	severalDirs bool
}

type file struct {
	ChangedFile
	absolute    string
	first, last wire.Change
}

// A ChangedFile is a file with its net change.
type ChangedFile struct {
	Path   string
	Change wire.Change
	RunID  string // of the last run that changed it
}

// addFolder takes note of a run's folder.
func (cs *Changes) addFolder(r *Run) {
	if r.Dir == "" {
		return
	}
	dir := Absolute(r.Dir, "")
	cs.severalDirs = cs.severalDirs || cs.dir != "" && cs.dir != dir
	cs.dir = dir
}

// Add takes a call that has ended, and its run.
func (cs *Changes) Add(r *Run, c *Call) {
	if c.Change == "" || c.Path == "" {
		return
	}
	cs.addFolder(r)
	name := Absolute(c.Path, r.Dir)
	if i, ok := cs.index[name]; ok {
		cs.files[i].last, cs.files[i].RunID = c.Change, r.ID
		return
	}
	if cs.index == nil {
		cs.index = map[string]int{}
	}
	cs.index[name] = len(cs.files)
	cs.files = append(cs.files, file{ChangedFile{Path: c.Path, RunID: r.ID}, name, c.Change, c.Change})
}

// All yields each file once, in order of first change. One that was created and
// then deleted is left out. Where runs had different folders, paths are absolute.
func (cs *Changes) All() iter.Seq[ChangedFile] {
	return func(yield func(ChangedFile) bool) {
		for _, f := range cs.files {
			f.Change = NetChange(f.first, f.last)
			if cs.severalDirs {
				f.Path = f.absolute
			}
			if f.Change != "" && !yield(f.ChangedFile) {
				return
			}
		}
	}
}

// NetChange returns what became of a file, given its first change and its last.
func NetChange(first, last wire.Change) wire.Change {
	switch {
	case last == wire.Deleted && first == wire.Created:
		return ""
	case last == wire.Deleted:
		return wire.Deleted
	case first == wire.Deleted:
		return wire.Modified
	}
	return first
}

// ChangedFiles yields what Changes makes of all the events, once they have ended.
func ChangedFiles(events iter.Seq[*Event]) iter.Seq[ChangedFile] {
	return func(yield func(ChangedFile) bool) {
		var all Changes
		for ev := range events {
			switch ev.Kind {
			case RunStarted:
				all.addFolder(ev.Run)
			case CallEnded:
				all.Add(ev.Run, ev.Call)
			}
		}
		all.All()(yield)
	}
}
