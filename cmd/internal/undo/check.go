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

// A checker compares the steps with the disk, and works out the actions.
type checker struct {
	disk    *disk
	files   map[string]*step // the steps of files and links, by name
	deleted map[string]bool  // the names that the actions so far delete
	actions []Action
}

var errChanged = errors.New("it has other changes: it is neither as the run found it nor as the run left it")

// check returns the actions that carry out the chosen steps. It returns a *Refusal unless each of
// those steps is possible or already done.
func check(steps []*step, d *disk) ([]Action, error) {
	c := &checker{disk: d, files: map[string]*step{}, deleted: map[string]bool{}}
	for _, s := range steps {
		if s.isFolder() {
			continue
		}
		if c.files[s.name] != nil {
			s.problem = "the log has two entries for it"
		}
		c.files[s.name] = s
	}
	// Check deletions first, since other steps may need the names that they free. Go backwards, so that
	// a folder is checked after the files in it.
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
	if s.problem != "" {
		return errors.New(s.problem)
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
		return nil // the path is already gone, and the obstacle has replaced it
	case e.obstacle != "" && !c.deleted[e.obstacle]:
		return errors.New(patch.Quote(e.obstacle) + " is in its way")
	case c.deleted[s.name]:
		e = entry{}
	}
	switch {
	case s.onlyPermissions:
		c.checkPermissions(s, e)
		return nil
	case s.isFolder():
		return c.checkFolder(s, e)
	}
	return c.checkFile(s, e)
}

// isRecorded reports whether an obstacle is explained by the run itself. It is explained if it is a file
// in the run's record, or if it is another spelling of the step's name, such as A for a.
func (c *checker) isRecorded(obstacle string, s *step) bool {
	return c.files[obstacle] != nil || !strings.HasPrefix(s.name, obstacle+"/")
}

func (c *checker) checkFile(s *step, e entry) error {
	isFolder := e.kind() == folder
	if isFolder {
		e = entry{} // a folder at this name means that the file is absent
	}
	if e.kind() == absent && s.to.kind == absent {
		return nil
	}
	if s.whyNoContent != "" {
		return errors.New("the log lacks its content, since " + s.whyNoContent)
	}
	hasTarget, err := c.disk.hasContent(s.name, e, s.to)
	if err != nil || hasTarget && !c.needsChmod(s, e) {
		return err
	}
	hasSource, err := c.disk.hasContent(s.name, e, s.from)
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

// checkPermissions checks a step that changes only permissions. It skips a file that is gone, or
// whose permissions somebody has changed since the run.
func (c *checker) checkPermissions(s *step, e entry) {
	if c.needsChmod(s, e) && c.hasSourcePermissions(s, e) {
		c.add(Chmod, s, e)
	}
}

// checkFolder checks a step that creates or deletes a folder. A folder that still holds something
// is not deleted.
func (c *checker) checkFolder(s *step, e entry) error {
	switch {
	case s.to.kind == absent && e.kind() == folder:
		if rest, err := c.remainingEntries(s.name); err == nil && rest == nil {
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

// remainingEntries returns the entries of a folder that no action deletes. It ignores undo's temporary
// files.
func (c *checker) remainingEntries(dir string) (rest []string, err error) {
	names, err := c.disk.list(dir)
	for _, base := range names {
		if !c.deleted[path.Join(dir, base)] && !isTemporary(base) {
			rest = append(rest, base)
		}
	}
	return rest, err
}

// deleteEmptyFolders makes room for a file by deleting the folder in its place, and reports whether
// it could. The folder must hold nothing but empty folders. This is needed for a log of format 3,
// which does not record folders.
func (c *checker) deleteEmptyFolders(shownPath, name string) bool {
	e := c.disk.find(name)
	if e.kind() != folder {
		return false
	}
	rest, err := c.remainingEntries(name)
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
