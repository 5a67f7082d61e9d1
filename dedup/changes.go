package dedup

import (
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/paths"
)

// A FileChange is what happened to one file, by one call or on balance.
type FileChange struct {
	Path   string // relative to Dir if inside it, with forward slashes
	Dir    string // its run's
	Change wire.Change
	RunID  string // of the last run that changed it

	// Before and After are its content, if that was asked for and is known. A file
	// that was created has none before, and one that was deleted none after.
	Before, After wire.Maybe[string]
	IsMasked      bool // secrets in them are hidden
}

// HasContent reports whether the change is known well enough to be made or undone.
func (f FileChange) HasContent() bool {
	return (f.Before.Known || f.Change == wire.Created) && (f.After.Known || f.Change == wire.Deleted)
}

// FileChange returns what a call that has ended did to its file, with the content.
// Its Change is empty if it did nothing.
func (c *Call) FileChange() FileChange {
	f := c.bareChange()
	if f.Change != "" {
		contents := c.Contents()
		f.Before, f.After, f.IsMasked = contents.Before, contents.After, c.masker != nil
	}
	return f
}

func (c *Call) bareChange() FileChange {
	if c.Path == "" {
		return FileChange{}
	}
	return FileChange{Path: c.Path, Dir: c.dir, Change: c.Change, RunID: c.RunID}
}

// Changes nets what happens to files. The zero value is ready to use.
type Changes struct {
	WithContent bool // Event reads each file's content

	files []netFile
	index map[string]int // by absolute path

	dir         string
	severalDirs bool
}

// A netFile has the Before of a file's first change, and the After of its last.
type netFile struct {
	FileChange
	first, last wire.Change
}

// Event takes any event, and adds the change that it tells of.
func (cs *Changes) Event(ev *Event) {
	switch {
	case ev.Kind == RunStarted:
		cs.addFolder(ev.Run.Dir)
	case ev.Kind == CallEnded && cs.WithContent:
		cs.Add(ev.Call.FileChange())
	case ev.Kind == CallEnded:
		cs.Add(ev.Call.bareChange())
	}
}

func (cs *Changes) addFolder(dir string) {
	if dir == "" {
		return
	}
	dir = paths.Absolute(dir, "")
	cs.severalDirs = cs.severalDirs || cs.dir != "" && cs.dir != dir
	cs.dir = dir
}

// Add takes a change that came after all the others.
func (cs *Changes) Add(next FileChange) {
	if next.Change == "" {
		return
	}
	cs.addFolder(next.Dir)
	name := paths.Absolute(next.Path, next.Dir)
	if i, ok := cs.index[name]; ok {
		f := &cs.files[i]
		f.last, f.After, f.RunID = next.Change, next.After, next.RunID
		return
	}
	if cs.index == nil {
		cs.index = map[string]int{}
	}
	cs.index[name] = len(cs.files)
	cs.files = append(cs.files, netFile{next, next.Change, next.Change})
}

// Net returns each file once, in order of first change. One that was created and
// then deleted is left out. Where runs had different folders, paths are absolute.
func (cs *Changes) Net() (changes []FileChange) {
	for _, f := range cs.files {
		f.Change = f.net()
		if cs.severalDirs {
			f.Path = paths.Absolute(f.Path, f.Dir)
		}
		if f.Change != "" {
			changes = append(changes, f.FileChange)
		}
	}
	return changes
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
