package agent

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/internal/journal"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/runpath"
	"github.com/cstream/cstream/internal/snapshot"
)

// snapshotTimeout limits each scan of the disk, since git may block for ever on a FIFO.
const snapshotTimeout = 5 * time.Minute

// A recorder adds cstream's own lines to the stream of one process.
type recorder struct {
	config *Config
	relay  *relay
	start  wire.ProcessInfo // the content of each run's start line

	snapshot    *snapshot.Snapshot // nil if the disk is not watched
	folder      string             // the run's folder, relative to the top of the snapshot
	snapshotErr error
	movedTo     string // the run's folder as the stream names it, if that differs from the watched folder

	lastEnd   int                     // the line on which a run last ended
	lastTimed int                     // the last line before which a time was inserted
	started   int                     // how many runs have begun
	runs      []*dedup.Run            // the runs that have a start line and no end line yet
	reported  map[string]reportedFile // by their absolute paths as the agent sees them
}

// newRecorder takes the snapshot. It never fails, since a failed snapshot must not stop the run.
func newRecorder(ctx context.Context, c *Config) *recorder {
	settings := c.settings()
	dir := c.runFolder()
	checkout := make(chan snapshot.Checkout, 1)
	go func() { checkout <- snapshot.Describe(ctx, dir, c.Env) }()
	r := &recorder{config: c, reported: map[string]reportedFile{}, start: wire.ProcessInfo{
		Process: rand.Text(), Prompt: c.Prompt, Cwd: dir, Model: settings.Model, ForkOf: settings.ForkOf,
		WatchesTree: !c.Record.NoTree,
	}}
	if settings.Elsewhere != "" && c.Record.Tree == "" {
		r.start.Cwd, r.start.StartedAt = "", time.Now()
		r.snapshotErr = errors.New("with " + settings.Elsewhere + " the agent works in a folder that cstream does not know")
		return r
	}
	at, _ := snapshot.Locate(dir) // Take reports any error
	if r.start.WatchesTree {
		ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
		defer cancel()
		r.snapshot, r.snapshotErr = snapshot.Take(ctx, dir, snapshot.Options{Skip: c.Record.Skip, Env: c.Env, EntersIgnored: func(folder string) bool {
			folder, err := filepath.Rel(at.Dir, folder)
			return err == nil && c.Record.EntersIgnored != nil && c.Record.EntersIgnored(dir, filepath.ToSlash(folder))
		}})
	}
	if r.snapshot != nil {
		r.folder, _ = r.snapshot.Folder(dir)
	}
	r.setCheckout(<-checkout, at)
	r.start.StartedAt = time.Now()
	return r
}

// runFolder returns the absolute path of the run's folder. If the agent's stream does not name that
// folder, the path is spelt as the agent will spell it: a process sees its working directory with
// links resolved.
func (c *Config) runFolder() string {
	dir := cmp.Or(c.Record.Tree, c.settings().Dir, ".")
	if agent := c.Agent(); agent != nil && agent.NamesNoFolder && !filepath.IsAbs(dir) {
		if cwd, err := filepath.EvalSymlinks(c.inDir(".")); err == nil {
			return filepath.Join(cwd, dir)
		}
	}
	return c.inDir(dir)
}

func (r *recorder) setCheckout(c snapshot.Checkout, at snapshot.Location) {
	s := &r.start
	s.Repo, s.Branch, s.Commit, s.ObjectFormat, s.Top, s.Subfolder = c.Repository, c.Branch, c.Commit, c.ObjectFormat, at.Top, at.Subfolder
}

// close releases the snapshot. It may be called on a nil recorder.
func (r *recorder) close() {
	if r != nil && r.snapshot != nil {
		r.snapshot.Close()
		r.snapshot = nil
	}
}

// runStarted inserts an end line for each earlier run that is over, and a start line for the new
// run.
func (r *recorder) runStarted(run *dedup.Run) {
	if !bytes.HasSuffix(bytes.TrimSpace(r.relay.line(run.Line)), []byte{'}'}) {
		return // an inserted line would land inside indented JSON
	}
	r.started++
	if r.started == 1 {
		r.checkFolder(run.Cwd)
	} else {
		r.start.StartedAt = time.Now()
	}
	r.runs = slices.DeleteFunc(r.runs, func(earlier *dedup.Run) bool {
		if earlier.Status == "" {
			return false
		}
		if earlier.Status == dedup.RunUnfinished || r.lastEnd < run.Line { // otherwise its result is on the new run's first line
			end := &wire.ProcessInfo{EndedAt: time.Now(), Unwatched: r.ignoredEdits()}
			r.relay.insert(insert{after: run.Line - 1, text: journal.End(earlier.SessionID, end)})
		}
		return true
	})
	r.runs = append(r.runs, run)
	start := insert{after: run.Line, text: journal.Start(run.SessionID, run.Agent.Name, &r.start)}
	if run.Agent.OneAtATime { // its later lines name no session
		start.heading = journal.Resume(run.SessionID)
	}
	r.relay.insert(start)
}

// callChanged inserts the time before a line that begins or ends a call, if the line has no time.
func (r *recorder) callChanged(ev *dedup.Event) {
	run := ev.Run
	if run.Agent.TimesItsCalls || !ev.Call.StartedAt.IsZero() || ev.Line <= max(run.Line, r.lastTimed) || !slices.Contains(r.runs, run) {
		return
	}
	if line := bytes.TrimSpace(r.relay.line(ev.Line)); bytes.HasPrefix(line, []byte{'{'}) && bytes.HasSuffix(line, []byte{'}'}) {
		r.lastTimed = ev.Line
		r.relay.insert(insert{after: ev.Line - 1, text: journal.Arrival(run.SessionID, time.Now())})
	}
}

// checkFolder compares cwd, the folder that the stream names, with the watched folder. If cwd is a
// different folder inside the snapshot, it becomes the run's folder. If cwd is outside the snapshot,
// the snapshot is dropped.
func (r *recorder) checkFolder(cwd string) {
	if cwd == "" || r.config.Record.Tree != "" || sameFolder(cwd, r.start.Cwd) {
		return
	}
	if r.snapshot != nil {
		if folder, watched := r.snapshot.Folder(cwd); watched {
			if r.start.Top != "" {
				r.start.Subfolder = strings.TrimPrefix(path.Join("/", r.start.Subfolder, r.fromFolder(folder)), "/")
			}
			r.folder, r.start.Cwd = folder, cwd
			return
		}
	}
	r.close()
	r.setCheckout(snapshot.Checkout{}, snapshot.Location{})
	r.start.WatchesTree, r.snapshotErr, r.movedTo = false, errElsewhere, cwd
}

var errElsewhere = errors.New("the run was not in the folder that cstream took its snapshot of; name the run's folder with --tree")

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// runEnded remembers the files that the stream reported as changed. It also withdraws the start
// line of a run that is only one line long, since the start line would follow the run's end.
func (r *recorder) runEnded(run *dedup.Run, line int) {
	isOneLine := run.Status != dedup.RunUnfinished && line == run.Line
	if last := len(r.runs) - 1; isOneLine && last >= 0 && r.runs[last] == run {
		r.runs = r.runs[:last]
		r.relay.inserts = slices.DeleteFunc(r.relay.inserts, func(i insert) bool { return i.after == line })
	}
	r.lastEnd = line
	if run.Cwd != "" && runpath.Absolute(run.Dir, "") != runpath.Absolute(run.Cwd, "") { // the run has moved, as into a work tree of its own
		r.close()
		r.start.WatchesTree, r.snapshotErr, r.movedTo = false, errElsewhere, run.Dir
	}
	dir := cmp.Or(run.Dir, r.start.Cwd)
	for _, name := range run.Unsure {
		r.noteReported(runpath.Relative(name, dir), dir, false)
	}
	for _, f := range run.Changes {
		r.noteReported(runpath.Relative(f.Path, dir), dir, f.Change == wire.Created)
	}
}

// startEmptyRun writes a start line for a process that began no run.
func (r *recorder) startEmptyRun() {
	agent := cmp.Or(r.config.Agent(), new(wire.Agent))
	r.relay.add(journal.Start("", agent.Name, &r.start))
	r.runs = append(r.runs, new(dedup.Run))
}

// end writes the remaining end lines once the process has exited. The last run gets the changes on
// disk.
func (r *recorder) end(end wire.ProcessInfo) {
	end.EndedAt = time.Now()
	for i, run := range r.runs {
		end := end
		if i == len(r.runs)-1 {
			r.addChanges(run.SessionID, &end)
			end.VerdictFollows = r.config.Record.VerdictFollows
		}
		if reader, keepsFile := r.config.entry().Dialect.(dialect.SessionReader); keepsFile && r.started == 1 {
			end.Usage = reader.ReadSession(dialect.Session{ID: run.SessionID, Getenv: r.config.getenv, Started: r.start.StartedAt, Succeeded: run.Status == dedup.RunSuccess})
		}
		if !end.Files.Known {
			end.Unwatched = r.ignoredEdits()
		}
		r.relay.add(journal.End(run.SessionID, &end))
	}
}
