package tree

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
)

// A State is a file at one time. The content of a link is its target.
type State struct {
	Mode    Mode
	Content []byte
}

// A Change is a file that differs between the two looks.
type Change struct {
	Name          string // from the top of the tree, with forward slashes
	Before, After State
	Lacks         error // why it has no content, if it has none
}

// Changes looks again, and gives each change to take, the smallest first. It returns
// the files and folders of which it cannot tell, since they could not be read.
func (s *Snapshot) Changes(ctx context.Context, take func(Change)) (unreadable []string, err error) {
	s.second, err = s.list(ctx)
	if err != nil {
		return nil, err
	}
	defer s.first.close()
	defer s.second.close()
	s.gone = s.goneFromHiding()
	room := s.options.Limits.Changes
	for _, p := range s.suspects() {
		if s.isOutOfSight(p.name) {
			continue
		}
		ignored, err := s.isIgnoredNow(ctx, p.name)
		if err != nil {
			return nil, err
		}
		if ignored || s.isSkipped(p.name) {
			continue
		}
		change, differs := s.compare(ctx, p, room)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if differs {
			room -= int64(len(change.Before.Content) + len(change.After.Content))
			take(change)
		}
	}
	return s.unreadable(), nil
}

// A pair is a file in both looks. Where it was not there, its stamp is zero.
type pair struct {
	name          string
	before, after *file
}

func (p pair) size() int64 { return p.before.size + p.after.size }

// suspects returns the files whose stamps do not show that they are unchanged.
func (s *Snapshot) suspects() (pairs []pair) {
	absent := new(file)
	for name, before := range s.first.files {
		if after := cmp.Or(s.second.files[name], absent); after.stamp != before.stamp || before.isRecent && (before.lost == nil || before.id != "") {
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

// compare gives a change its content if that fits in room.
func (s *Snapshot) compare(ctx context.Context, p pair, room int64) (c Change, differs bool) {
	c = Change{Name: p.name, Before: State{Mode: p.before.mode}, After: State{Mode: p.after.mode}}
	maybeSame := p.before.mode == p.after.mode && p.before.size == p.after.size
	if maybeSame && p.before.id != "" && s.hash(p.after, p.before.id) == p.before.id {
		return c, false
	}
	limits := s.options.Limits
	noRoom := fmt.Errorf("the changes come to over %s", mebibytes(limits.Changes))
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
		return c, p.before.mode != "" || !isGone(err) // one that has come and gone is no change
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

// unreadable leaves out what was closed both times and has not changed, since the run
// could not get into that either.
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
