package undo

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/patch"
)

// A checker holds the steps against the disk, and works out the actions.
type checker struct {
	disk    *disk
	files   map[string]*step // the steps that are not a folder's, by name
	deleted map[string]bool  // by the actions so far
	actions []Action
}

var errChanged = errors.New("it has changed since the run")

// check returns a *Refusal unless every chosen step is done already or can be done.
func check(steps []*step, d *disk) ([]Action, error) {
	c := &checker{disk: d, files: map[string]*step{}, deleted: map[string]bool{}}
	for _, s := range steps {
		if s.isFolder() {
			continue
		}
		if c.files[s.name] != nil {
			s.flaw = "the log has two records of it"
		}
		c.files[s.name] = s
	}
	// What is deleted comes first, and a folder after its content, since the rest may need the room.
	var problems []string
	for _, deletes := range []bool{true, false} {
		for _, s := range slices.Backward(steps) {
			if !s.isChosen || deletes != (s.to.kind == absent) {
				continue
			}
			if err := c.check(s); err != nil {
				problems = append(problems, patch.Quote(s.path)+": "+verdict.WithoutPath(err).Error())
			}
		}
	}
	if problems != nil {
		slices.Sort(problems)
		return nil, &Refusal{Reason: "nothing was changed; to leave a file as it is and do the rest, add --only '!FILE'", Files: slices.Compact(problems)}
	}
	slices.SortStableFunc(c.actions, func(a, b Action) int { return cmp.Compare(a.name, b.name) })
	return c.actions, nil
}

func (c *checker) check(s *step) error {
	if s.flaw != "" {
		return errors.New(s.flaw)
	}
	for dir := path.Dir(s.name); dir != "." && s.to.kind != absent; dir = path.Dir(dir) {
		if above := c.files[dir]; above != nil && above.isChosen && above.to.kind != absent {
			return errors.New("the log has a file or link in the place of its folder")
		}
	}
	e := c.disk.find(s.name)
	switch {
	case e.err != nil:
		return e.err
	case e.obstacle != "" && s.to.kind == absent && c.isRecorded(e.obstacle, s):
		return nil // it has already made way for that
	case e.obstacle != "" && !c.deleted[e.obstacle]:
		return errors.New(patch.Quote(e.obstacle) + " is in its way")
	case c.deleted[s.name]:
		e = entry{}
	}
	switch {
	case s.onlyPermissions:
		return c.checkPermissions(s, e)
	case s.isFolder():
		return c.checkFolder(s, e)
	}
	return c.checkFile(s, e)
}

// isRecorded reports whether an obstacle is the run's doing: a file of its record, or a name that differs
// from the step's only in its spelling.
func (c *checker) isRecorded(obstacle string, s *step) bool {
	return c.files[obstacle] != nil || !strings.HasPrefix(s.name, obstacle+"/")
}

func (c *checker) checkFile(s *step, e entry) error {
	isFolder := e.kind() == folder
	if isFolder {
		e = entry{} // no file is there
	}
	if e.kind() == absent && s.to.kind == absent {
		return nil
	}
	if s.lacks != "" {
		return errors.New("the log lacks its content, since " + s.lacks)
	}
	hasTarget, err := c.disk.holds(s.name, e, s.to)
	if err != nil || hasTarget && !c.needsChmod(s, e) {
		return err
	}
	hasSource, err := c.disk.holds(s.name, e, s.from)
	switch {
	case err != nil:
		return err
	case !hasSource:
		return errChanged
	case !c.hasSourcePermissions(s, e):
		return fmt.Errorf("its permissions have changed since the run, from %03o to %03o", s.from.permissions.Perm(), e.info.Mode().Perm())
	case s.to.kind == absent:
		c.add(Delete, s, e)
	case hasTarget:
		c.add(Chmod, s, e)
	case e.kind() != absent:
		c.add(Replace, s, e)
	case isFolder && !c.deleteEmptyFolders(s.path, s.name):
		return errors.New("a folder with other files is in its place")
	default:
		c.add(Create, s, e)
	}
	return nil
}

func (c *checker) needsChmod(s *step, e entry) bool {
	return e.kind() == s.to.kind && s.to.kind != link && (s.from.kind == s.to.kind || !s.isPortable) &&
		s.permissionsFor(permissionsOf(e.info)) != permissionsOf(e.info)
}

func (c *checker) hasSourcePermissions(s *step, e entry) bool {
	return s.isPortable || !s.from.hasPermissions || permissionsOf(e.info) == s.from.permissions
}

// checkPermissions leaves alone a file that has gone, or whose permissions somebody has set since.
func (c *checker) checkPermissions(s *step, e entry) error {
	if c.needsChmod(s, e) && c.hasSourcePermissions(s, e) {
		c.add(Chmod, s, e)
	}
	return nil
}

// checkFolder keeps a folder that still holds something.
func (c *checker) checkFolder(s *step, e entry) error {
	switch {
	case s.to.kind == absent && e.kind() == folder:
		if rest, err := c.restOf(s.name); err == nil && rest == nil {
			c.add(Delete, s, e)
		}
	case s.to.kind == absent, e.kind() == folder:
	case e.kind() == absent:
		c.add(Create, s, e)
	default:
		return errChanged
	}
	return nil
}

// restOf returns the entries of a folder that are not to be deleted.
func (c *checker) restOf(dir string) (rest []string, err error) {
	names, err := c.disk.list(dir)
	for _, base := range names {
		if !c.deleted[path.Join(dir, base)] && !isTemporary(base) {
			rest = append(rest, base)
		}
	}
	return rest, err
}

// deleteEmptyFolders makes room for a file, if the folder in its place holds nothing but folders. A
// log of format 3 has no steps for them.
func (c *checker) deleteEmptyFolders(shownPath, name string) bool {
	e := c.disk.find(name)
	if e.kind() != folder {
		return false
	}
	rest, err := c.restOf(name)
	for _, base := range rest {
		if !c.deleteEmptyFolders(path.Join(shownPath, base), path.Join(name, base)) {
			return false
		}
	}
	c.add(Delete, &step{path: shownPath, name: name, from: state{kind: folder}}, e)
	return err == nil
}

func (c *checker) add(verb Verb, s *step, e entry) {
	a := Action{Verb: verb, Path: s.path, name: s.name, to: s.to, now: e.info}
	if s.isFolder() {
		a.Path += "/"
	}
	if e.kind() == s.to.kind {
		a.to.permissions, a.to.hasPermissions = s.permissionsFor(permissionsOf(e.info)), true
	}
	c.deleted[s.name] = c.deleted[s.name] || verb == Delete
	c.actions = append(c.actions, a)
}
