package undo

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/patch"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/internal/snapshot"
)

// Notes returns messages about what the plan does not restore, such as ignored files and HEAD. It
// runs git with the environment env.
func (p *Plan) Notes(ctx context.Context) (notes []string) {
	record := p.Run.Record
	if record.LookFailed {
		notes = append(notes, "some changes were not recorded, and stay as they are: "+record.Unrecorded)
	}
	notes = append(notes, p.ignoredNotes()...)
	if record.Format < 4 && slices.ContainsFunc(p.Actions, func(a Action) bool { return a.Verb == Create || a.Verb == Delete }) {
		notes = append(notes, "this log is of format 3, which has no permissions or folders: a file that comes back gets the usual permissions, and an emptied folder stays")
	}
	if note := p.headNote(snapshot.Describe(ctx, p.place.top, p.request.Env)); note != "" {
		notes = append(notes, note)
	}
	return notes
}

// maxNamed is how many files a note names. The rest are counted.
const maxNamed = 20

func (p *Plan) ignoredNotes() (notes []string) {
	record, names := p.Run.Record, map[wire.Change][]string{}
	isNamed := map[string]bool{}
	for _, f := range record.Ignored {
		names[f.Change], isNamed[f.DiskPath] = append(names[f.Change], patch.Quote(f.DiskPath)), true
	}
	var outside []string
	for _, absolute := range record.Unwatched {
		switch name := runpath.Relative(absolute, p.Run.Dir); {
		case runpath.IsAbsolute(name):
			outside = append(outside, patch.Quote(name))
		case !isNamed[name]:
			names[wire.Modified] = append(names[wire.Modified], patch.Quote(name))
		}
	}
	note := func(what string, names []string) {
		if len(names) > maxNamed {
			names = append(names[:maxNamed], "and "+display.Thousands(len(names)-maxNamed)+" more")
		}
		if len(names) > 0 {
			notes = append(notes, what+", and "+string(p.request.Direction)+" leaves them as they are: "+strings.Join(names, ", "))
		}
	}
	for _, change := range []wire.Change{wire.Deleted, wire.Modified, wire.Created} {
		note("the run "+string(change)+" these ignored paths", names[change])
	}
	note("the agent edited these files outside the snapshot", outside)
	deletesFile := slices.ContainsFunc(p.Actions, func(a Action) bool { return a.Verb == Delete && !a.now.IsDir() })
	if p.request.Direction == Undo && deletesFile && len(names[wire.Deleted])+len(names[wire.Modified]) > 0 {
		notes = append(notes, "undo deletes the files that the run created; if one of them is a backup of an ignored file, cstream redo brings it back")
	}
	return notes
}

// headNote returns a note if HEAD moved during the run and is not yet where the undo or redo needs it.
// Otherwise it returns "". A log of format 3 does not record where HEAD ended up, so the current HEAD is
// used instead.
func (p *Plan) headNote(now snapshot.Checkout) string {
	record := p.Run.Record
	type head struct{ branch, commit string }
	start, end, current := head{record.Branch, record.Commit}, head{record.EndBranch, record.EndCommit}, head{now.Branch, now.Commit}
	if record.Format < 4 && p.request.Tree == "" {
		end = current
	}
	describe := func(h head) string {
		return cmp.Or(h.commit, "no commit") + " (" + cmp.Or(h.branch, "detached") + ")"
	}
	isInPlace := p.request.Direction == Undo && current == start || p.request.Direction == Redo && current == end
	switch {
	case start == end, start == head{}, end == head{}, isInPlace:
		return ""
	case p.request.Direction == Redo || p.request.Tree != "" && current != end:
		return "the run moved HEAD from " + describe(start) + " to " + describe(end) + ", and " + string(p.request.Direction) + " changes only the files"
	}
	// None of these commands changes a file in the work tree.
	var commands []string
	switch {
	case start.branch == "":
		commands = append(commands, shellquote.Join("git", "update-ref", "--no-deref", "HEAD", start.commit))
	case start.branch != current.branch:
		commands = append(commands, shellquote.Join("git", "symbolic-ref", "HEAD", "refs/heads/"+start.branch))
	}
	switch {
	case start.commit == "":
		commands = append(commands, "git update-ref -d HEAD", "git read-tree --empty")
	case strings.Trim(start.commit, "0123456789abcdef") == "":
		commands = append(commands, "git reset "+start.commit)
	default:
		return "HEAD moved during the run, and the log does not say from which commit"
	}
	return "HEAD moved during the run, and undo changes only the files. It was on " + describe(start) + "; to go back: " + strings.Join(commands, " && ")
}
