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

// This file records what changed on disk, once the process has exited.

// addChanges writes a line for each file that changed since the snapshot, and summarizes the
// changes in end.
func (r *recorder) addChanges(session string, end *wire.ProcessInfo) {
	// The run's context is not used, since the changes of a stopped run are recorded too.
	ctx, cancel := context.WithTimeout(context.Background(), snapshotTimeout)
	defer cancel()
	var files int64
	var extras snapshot.Extras
	if r.snapshot != nil {
		extras, r.snapshotErr = r.snapshot.Changes(ctx, func(c snapshot.Change) {
			files++
			r.relay.add(journal.File(session, r.withContent(c)))
		})
	}
	if r.snapshotErr != nil {
		end.Unrecorded, end.LookFailed = r.snapshotErr.Error(), r.start.WatchesTree
	}
	if r.snapshotErr != nil || r.snapshot == nil {
		return
	}
	checkout := snapshot.Describe(ctx, cmp.Or(r.start.Top, r.start.Cwd), r.config.Env)
	end.Files, end.EndBranch, end.EndCommit = wire.Known(files), checkout.Branch, checkout.Commit
	for agentPath, file := range r.reported {
		if !r.snapshot.Watches(ctx, file.path) && !file.cameAndWent() {
			end.Unwatched = append(end.Unwatched, agentPath)
		}
	}
	slices.Sort(end.Unwatched)
	for _, c := range extras.Metadata {
		end.Metadata = append(end.Metadata, r.fileChange(c))
	}
	for _, c := range extras.Ignored {
		f := wire.FileChange{DiskPath: r.fromFolder(c.Name), Change: journal.ChangeBetween(c.Existed, c.Exists)}
		if c.IsFolder && c.Exists {
			f.AfterMode = wire.FolderMode
		} else if c.IsFolder {
			f.BeforeMode = wire.FolderMode
		}
		end.Ignored = append(end.Ignored, f)
	}
	if len(extras.Unreadable) > 0 {
		end.Unrecorded, end.LookFailed = "cannot read "+display.Short(strings.Join(extras.Unreadable, ", "), 500), true
	}
}

// fromFolder turns a path from the top of the snapshot into a path from the run's folder.
func (r *recorder) fromFolder(name string) string {
	name, _ = filepath.Rel(r.folder, name) // cannot fail: both paths are relative to the top of the snapshot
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

// A reportedFile is a file that the stream says was changed, or may have been.
type reportedFile struct {
	path     string // on this machine
	isInside bool   // it is inside the run's folder
	isNew    bool   // the run created it there
}

// noteReported remembers a file the first time that the stream reports it. The name is absolute, or
// relative to dir, the run's folder as the agent sees it.
func (r *recorder) noteReported(name, dir string, isNew bool) {
	file := reportedFile{path: filepath.FromSlash(name)}
	if !runpath.IsAbsolute(name) {
		file = reportedFile{filepath.Join(r.start.Cwd, file.path), true, isNew}
	}
	if agentPath := runpath.Absolute(name, dir); r.reported[agentPath] == (reportedFile{}) {
		r.reported[agentPath] = file
	}
}

// cameAndWent reports whether the run created the file and the file no longer exists.
func (f reportedFile) cameAndWent() bool {
	_, err := os.Lstat(f.path)
	return f.isNew && errors.Is(err, fs.ErrNotExist)
}

// ignoredEdits returns the edited files that git ignores, or may ignore. A run with no snapshot
// gets its patch from the agent's own edits, and the patch must leave these files out.
func (r *recorder) ignoredEdits() []string {
	ctx, cancel := context.WithTimeout(context.Background(), snapshotTimeout)
	defer cancel()
	files := map[string]string{}
	for agentPath, file := range r.reported {
		if file.isInside || r.start.Top != "" && strings.HasPrefix(file.path, r.start.Top) {
			files[agentPath] = file.path
		}
	}
	return snapshot.MayIgnore(ctx, files, r.config.Env)
}
