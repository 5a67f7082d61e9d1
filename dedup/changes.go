package dedup

import "iter"

// Changes adds up what calls did to files. The zero value is ready to use.
type Changes struct {
	files []file
	index map[string]int
}

type file struct {
	path        string
	first, last Change
}

// Add takes a call that has ended, and its run.
func (cs *Changes) Add(r *Run, c *Call) {
	if c.Change == "" || c.Path == "" {
		return
	}
	name := absolute(c.Path, r.Cwd) // runs in two folders may each have such a file
	if i, ok := cs.index[name]; ok {
		cs.files[i].last = c.Change
		return
	}
	if cs.index == nil {
		cs.index = map[string]int{}
	}
	cs.index[name] = len(cs.files)
	cs.files = append(cs.files, file{c.Path, c.Change, c.Change})
}

// All yields each path once, with its net change, in order of first change. A file
// that was created and then deleted is left out.
func (cs *Changes) All() iter.Seq2[string, Change] {
	return func(yield func(string, Change) bool) {
		given := map[string]bool{}
		for _, f := range cs.files {
			if net := f.net(); net != "" && !given[f.path] {
				if given[f.path] = true; !yield(f.path, net) {
					return
				}
			}
		}
	}
}

func (f file) net() Change {
	switch {
	case f.last == Deleted && f.first == Created:
		return ""
	case f.last == Deleted:
		return Deleted
	case f.first == Deleted:
		return Modified
	}
	return f.first
}
