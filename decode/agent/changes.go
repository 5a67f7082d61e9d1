package agent

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/internal/journal"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/internal/snapshot"
)

// This file records what changed on disk, once the process has gone.

func (r *recorder) addChanges(session string, end *wire.ProcessInfo) {
	// It is not the run's context, since a run that was stopped is looked at too.
	ctx, cancel := context.WithTimeout(context.Background(), lookTimeout)
	defer cancel()
	var files int64
	var rest snapshot.Rest
	if r.snapshot != nil {
		rest, r.lookErr = r.snapshot.Changes(ctx, func(c snapshot.Change) {
			files++
			r.relay.add(journal.File(session, r.withContent(c)))
		})
	}
	if r.lookErr != nil {
		end.Unrecorded, end.LookFailed = r.lookErr.Error(), r.start.WatchesTree
	}
	if r.lookErr != nil || r.snapshot == nil {
		return
	}
	checkout := snapshot.Describe(ctx, cmp.Or(r.start.Top, r.start.Cwd), r.config.Env)
	end.Files, end.EndBranch, end.EndCommit = wire.Known(files), checkout.Branch, checkout.Commit
	for there, file := range r.told {
		if !r.snapshot.Watches(ctx, file.path) && !file.cameAndWent() {
			end.Unwatched = append(end.Unwatched, there)
		}
	}
	slices.Sort(end.Unwatched)
	for _, c := range rest.Metadata {
		end.Metadata = append(end.Metadata, r.fileChange(c))
	}
	for _, c := range rest.Ignored {
		end.Ignored = append(end.Ignored, wire.FileChange{DiskPath: r.fromFolder(c.Name), Change: journal.ChangeBetween(c.Existed, c.Exists)})
	}
	if len(rest.Unreadable) > 0 {
		end.Unrecorded, end.LookFailed = "cannot read "+display.Short(strings.Join(rest.Unreadable, ", "), 500), true
	}
}

// fromFolder turns a path from the top of the snapshot into a path from the run's folder.
func (r *recorder) fromFolder(name string) string {
	name, _ = filepath.Rel(r.folder, name) // both are below one folder
	return filepath.ToSlash(name)
}

func (r *recorder) fileChange(c snapshot.Change) wire.FileChange {
	return wire.FileChange{
		DiskPath: r.fromFolder(c.Name), Change: journal.ChangeBetween(c.Before.Mode != "", c.After.Mode != ""),
		BeforeMode: string(c.Before.Mode), AfterMode: string(c.After.Mode),
		BeforePermissions: c.Before.Permissions, AfterPermissions: c.After.Permissions,
	}
}

func (r *recorder) withContent(c snapshot.Change) *wire.FileChange {
	f := r.fileChange(c)
	if c.Lacks != nil {
		f.Lacks = c.Lacks.Error()
		return &f
	}
	f.Before = wire.Maybe[string]{Value: string(c.Before.Content), Known: c.Before.Mode != ""}
	f.After = wire.Maybe[string]{Value: string(c.After.Content), Known: c.After.Mode != ""}
	return &f
}

// A toldFile is a file that the stream has told of.
type toldFile struct {
	path     string // on this machine
	isInside bool   // the run's folder
	isNew    bool   // the run created it there
}

func (r *recorder) note(name, dir string, isNew bool) {
	file := toldFile{path: filepath.FromSlash(name)}
	if !runpath.IsAbsolute(name) {
		file = toldFile{filepath.Join(r.start.Cwd, file.path), true, isNew}
	}
	if there := runpath.Absolute(name, dir); r.told[there] == (toldFile{}) {
		r.told[there] = file
	}
}

// cameAndWent reports whether the run made the file, and a command then took it away.
func (f toldFile) cameAndWent() bool {
	_, err := os.Lstat(f.path)
	return f.isNew && errors.Is(err, fs.ErrNotExist)
}

// ignoredEdits is for a run with no record of the disk, whose patch is made of the agent's own
// edits. It returns the edits that the patch must leave out because git ignores their files.
func (r *recorder) ignoredEdits() []string {
	ctx, cancel := context.WithTimeout(context.Background(), lookTimeout)
	defer cancel()
	files := map[string]string{}
	for there, file := range r.told {
		if file.isInside || r.start.Top != "" && strings.HasPrefix(file.path, r.start.Top) {
			files[there] = file.path
		}
	}
	return snapshot.MayIgnore(ctx, files, r.config.Env)
}
