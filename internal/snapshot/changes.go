package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
)

// A Mode is a kind of file, as git spells it. It is empty where there is no file.
type Mode string

// The modes.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Link       Mode = "120000"
	Folder     Mode = "040000"
)

// A State is a file at one time. The content of a link is its target.
type State struct {
	Mode        Mode
	Permissions string // in octal, such as 644; empty for a link, and on Windows
	Content     []byte
}

func stateOf(mode Mode, permissions uint16) State {
	if !hasPermissions || mode == "" || mode == Link {
		return State{Mode: mode}
	}
	return State{Mode: mode, Permissions: fmt.Sprintf("%03o", permissions)}
}

// A Change is a file that differs from the snapshot.
type Change struct {
	Name          string // from the top of the tree, with forward slashes
	Before, After State
	Lacks         error // why the content is missing, or nil
}

// Extras are what Changes finds besides the changes that git would see.
type Extras struct {
	// Metadata are the folders that were created or deleted, and the files and folders whose only
	// change was to their permissions. They have no content.
	Metadata []Change
	// Ignored are the ignored files and folders that were created, changed or deleted. A
	// folder that was not entered counts as changed only if it gained or lost an entry.
	Ignored []IgnoredChange
	// Unreadable are the files and folders that may have changed, but could not be read.
	Unreadable []string
}

// Changes lists the tree again, and calls take for each changed file, the smallest first.
func (s *Snapshot) Changes(ctx context.Context, take func(Change)) (extras Extras, err error) {
	s.second, err = s.list(ctx)
	if err != nil {
		return extras, err
	}
	defer s.first.close()
	defer s.second.close()
	extras.Metadata, extras.Ignored, extras.Unreadable = s.folderChanges(), s.ignoredChanges(), s.unreadable()
	room := s.options.Limits.Changes
	for _, p := range s.candidates() {
		if s.isExcluded(p.name) || s.isSkipped(p.name) {
			continue
		}
		ignored, err := s.isIgnoredNow(ctx, p.name)
		if err != nil {
			return Extras{}, err
		}
		if ignored {
			extras.Ignored = append(extras.Ignored, IgnoredChange{Name: p.name, Exists: true})
			continue
		}
		switch change, differs := s.compare(ctx, p, room); {
		case ctx.Err() != nil:
			return Extras{}, context.Cause(ctx)
		case differs:
			room -= int64(len(change.Before.Content) + len(change.After.Content))
			take(change)
		case change.Before.Mode != "" && change.Before.Permissions != change.After.Permissions:
			extras.Metadata = append(extras.Metadata, change)
		}
	}
	slices.SortFunc(extras.Metadata, func(a, b Change) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(extras.Ignored, func(a, b IgnoredChange) int { return cmp.Compare(a.Name, b.Name) })
	return extras, nil
}

// folderChanges returns the folders that were created or deleted, or got other permissions.
func (s *Snapshot) folderChanges() (changes []Change) {
	for name, before := range s.first.folders {
		if after, exists := s.second.folders[name]; !exists {
			changes = append(changes, Change{Name: name, Before: stateOf(Folder, before.permissions)})
		} else if after.permissions != before.permissions {
			changes = append(changes, Change{Name: name, Before: stateOf(Folder, before.permissions), After: stateOf(Folder, after.permissions)})
		}
	}
	for name, after := range s.second.folders {
		if _, existed := s.first.folders[name]; !existed {
			changes = append(changes, Change{Name: name, After: stateOf(Folder, after.permissions)})
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return s.isExcluded(c.Name) })
}

// A pair is one file in the first and second listings. On a side where the file did not exist, its
// stamp is zero.
type pair struct {
	name          string
	before, after *file
}

func (p pair) size() int64 { return p.before.size + p.after.size }

// candidates returns the files that may have changed, the smallest first. These are the files whose
// stamps differ, and the files that were too recent for an equal stamp to prove anything.
func (s *Snapshot) candidates() (pairs []pair) {
	absent := new(file)
	for name, before := range s.first.files {
		after := cmp.Or(s.second.files[name], absent)
		canCompare := before.lost == nil || before.id != ""
		if after.stamp != before.stamp || before.isRecent && canCompare {
			pairs = append(pairs, pair{name, before, after})
		}
	}
	for name, after := range s.second.files {
		if s.first.files[name] == nil {
			pairs = append(pairs, pair{name, absent, after})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(a.size(), b.size()), cmp.Compare(a.name, b.name)) })
	return pairs
}

// compare reports whether a file changed. The Change includes the content if it fits in room bytes.
func (s *Snapshot) compare(ctx context.Context, p pair, room int64) (c Change, differs bool) {
	c = Change{Name: p.name, Before: stateOf(p.before.mode, p.before.permissions), After: stateOf(p.after.mode, p.after.permissions)}
	maybeSame := p.before.mode == p.after.mode && p.before.size == p.after.size
	if maybeSame && p.before.id != "" && s.hash(p.after, p.before.id) == p.before.id {
		return c, false
	}
	limits := s.options.Limits
	noRoom := fmt.Errorf("the changes add up to more than %s", mebibytes(limits.Changes))
	var before, after []byte
	switch {
	case max(p.before.size, p.after.size) > limits.File:
		c.Lacks = errTooLarge(limits.File)
	case p.size() > room && !maybeSame:
		c.Lacks = noRoom
	default:
		before, after, c.Lacks = s.contents(ctx, p)
	}
	switch {
	case c.Lacks != nil:
		_, err := stampOf(s.pathOf(p.name))
		return c, p.before.mode != "" || !isGone(err) // a new file that has already disappeared is not a change
	case maybeSame && bytes.Equal(before, after):
		return c, false
	case p.size() > room:
		c.Lacks = noRoom
	default:
		c.Before.Content, c.After.Content = before, after
	}
	return c, true
}

func (s *Snapshot) contents(ctx context.Context, p pair) (before, after []byte, err error) {
	if p.before.mode != "" {
		before, err = s.firstContent(ctx, p.before)
	} else if from := s.movedFrom(p.after); from != "" {
		err = fmt.Errorf("it was moved from %s, which git ignores", from)
	}
	if err != nil || p.after.mode == "" {
		return before, nil, err
	}
	after, err = s.read(p.after)
	if err != nil {
		return nil, nil, fmt.Errorf("it could not be read: %w", err)
	}
	return before, after, nil
}

// unreadable returns the files and folders that could not be read. It leaves out any that were
// unreadable in both listings and kept their stamp, since the run could not read them either.
func (s *Snapshot) unreadable() (names []string) {
	for _, l := range []*listing{s.first, s.second} {
		for name := range l.unreadable {
			before, closedBefore := s.first.unreadable[name]
			after, closedAfter := s.second.unreadable[name]
			if !closedBefore || !closedAfter || before != after {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
