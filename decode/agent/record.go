package agent

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/cut"
	"github.com/cstream/cstream/internal/ownline"
	"github.com/cstream/cstream/internal/paths"
	"github.com/cstream/cstream/internal/tree"
)

// lookTimeout bounds a look at the disk, where git may wait for ever on a FIFO.
const lookTimeout = 5 * time.Minute

// A recorder adds cstream's own lines to the stream of one process.
type recorder struct {
	config *Config
	relay  *relay
	start  wire.Record // what each run starts with

	snapshot *tree.Snapshot // nil if the disk is not watched
	folder   string         // the run's, from the top of the snapshot
	lookErr  error

	lastEnd int                 // the line on which a run last ended
	started int                 // how many runs have begun
	runs    []*dedup.Run        // those that have a start line and no end line
	told    map[string]toldFile // the files that the stream says were changed, by their paths there
}

// newRecorder takes the first look. It never fails, since that must not stop the run.
func newRecorder(ctx context.Context, c *Config) *recorder {
	settings := c.settings()
	dir := c.inDir(cmp.Or(c.Record.Tree, settings.Dir, "."))
	checkout := make(chan tree.Checkout, 1)
	go func() { checkout <- tree.Describe(ctx, dir, c.Env) }()
	r := &recorder{config: c, told: map[string]toldFile{}, start: wire.Record{
		Process: rand.Text(), Prompt: c.Prompt, Cwd: dir, Model: settings.Model, ForkOf: settings.ForkOf,
		WatchesTree: !c.Record.NoTree,
	}}
	if r.start.WatchesTree {
		ctx, cancel := context.WithTimeout(ctx, lookTimeout)
		defer cancel()
		r.snapshot, r.lookErr = tree.Look(ctx, dir, tree.Options{Skip: c.Record.Skip, Env: c.Env})
	}
	if r.snapshot != nil {
		r.folder, _ = r.snapshot.Folder(dir)
	}
	code := <-checkout
	r.start.Repo, r.start.Branch, r.start.Commit, r.start.StartedAt = code.Repository, code.Branch, code.Commit, time.Now()
	return r
}

// close takes a nil recorder too.
func (r *recorder) close() {
	if r != nil && r.snapshot != nil {
		r.snapshot.Close()
		r.snapshot = nil
	}
}

// runStarted ends the records of the runs that are over, and starts that of a new one.
func (r *recorder) runStarted(run *dedup.Run) {
	if !bytes.HasSuffix(bytes.TrimSpace(r.relay.line(run.Line)), []byte{'}'}) {
		return // a line would land inside indented JSON
	}
	if r.started++; r.started == 1 {
		r.findFolder(run.Cwd)
	} else {
		r.start.StartedAt = time.Now()
	}
	r.runs = slices.DeleteFunc(r.runs, func(earlier *dedup.Run) bool {
		if earlier.Status != "" && (earlier.Status == dedup.RunUnfinished || r.lastEnd < run.Line) { // otherwise its result is on that line
			r.relay.insert(insert{after: run.Line - 1, text: ownline.End(earlier.SessionID, &wire.Record{EndedAt: time.Now()})})
		}
		return earlier.Status != ""
	})
	r.runs = append(r.runs, run)
	start := insert{after: run.Line, text: ownline.Start(run.SessionID, run.Agent.Name, &r.start)}
	if run.Agent.OneAtATime { // its later lines name no session
		start.heading = ownline.Resume(run.SessionID)
	}
	r.relay.insert(start)
}

// findFolder holds the stream's word on its folder against the one that was watched.
func (r *recorder) findFolder(cwd string) {
	if cwd == "" || r.config.Record.Tree != "" || sameFolder(cwd, r.start.Cwd) {
		return
	}
	if r.snapshot != nil {
		if folder, watched := r.snapshot.Folder(cwd); watched {
			r.folder, r.start.Cwd = folder, cwd
			return
		}
	}
	r.close()
	r.start.Repo, r.start.Branch, r.start.Commit, r.start.WatchesTree, r.lookErr = "", "", "", false, errElsewhere
}

var errElsewhere = errors.New("the run was not in the folder that cstream watched, which --tree can name")

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// runEnded takes note of the files that the stream has told of. A run of one line gets no
// record, since that would come after its end.
func (r *recorder) runEnded(run *dedup.Run, line int) {
	if last := len(r.runs) - 1; run.Status != dedup.RunUnfinished && line == run.Line && last >= 0 && r.runs[last] == run {
		r.runs, r.relay.inserts = r.runs[:last], slices.DeleteFunc(r.relay.inserts, func(i insert) bool { return i.after == line })
	}
	r.lastEnd = line
	if run.Cwd != "" && paths.Absolute(run.Dir, "") != paths.Absolute(run.Cwd, "") { // it has moved, as into a work tree of its own
		r.close()
		r.start.WatchesTree, r.lookErr = false, errElsewhere
	}
	dir := cmp.Or(run.Dir, r.start.Cwd)
	for _, name := range run.Unsure {
		r.note(paths.Relative(name, dir), dir, false)
	}
	for _, f := range run.Changes {
		r.note(paths.Relative(f.Path, dir), dir, f.Change == wire.Created)
	}
}

// A toldFile is a file that the stream has told of.
type toldFile struct {
	path  string // on this machine
	isNew bool   // in the run's folder
}

func (r *recorder) note(name, dir string, isNew bool) {
	file := toldFile{path: filepath.FromSlash(name)}
	if !paths.IsAbsolute(name) {
		file = toldFile{filepath.Join(r.start.Cwd, file.path), isNew}
	}
	if there := paths.Absolute(name, dir); r.told[there] == (toldFile{}) {
		r.told[there] = file
	}
}

// cameAndWent reports whether the run made the file, and a command then took it away.
func (f toldFile) cameAndWent() bool {
	_, err := os.Lstat(f.path)
	return f.isNew && errors.Is(err, fs.ErrNotExist)
}

// startAlone gives a process that began no run a run of its own.
func (r *recorder) startAlone() {
	agent := cmp.Or(r.config.Agent(), new(wire.Agent))
	r.relay.add(ownline.Start("", agent.Name, &r.start))
	r.runs = append(r.runs, new(dedup.Run))
}

// end ends the records once the process has gone. The last run gets the changes on disk.
func (r *recorder) end(end wire.Record) {
	end.EndedAt = time.Now()
	for i, run := range r.runs {
		if i == len(r.runs)-1 {
			r.addChanges(run.SessionID, &end)
		}
		r.relay.add(ownline.End(run.SessionID, &end))
	}
}

func (r *recorder) addChanges(session string, end *wire.Record) {
	// It is not the run's context, since a run that was stopped is looked at too.
	ctx, cancel := context.WithTimeout(context.Background(), lookTimeout)
	defer cancel()
	var files int64
	var unreadable []string
	if r.snapshot != nil {
		unreadable, r.lookErr = r.snapshot.Changes(ctx, func(c tree.Change) {
			files++
			r.relay.add(ownline.File(session, r.fileChange(c)))
		})
	}
	if r.lookErr != nil {
		end.Unrecorded, end.LookFailed = r.lookErr.Error(), r.start.WatchesTree
	}
	if r.lookErr != nil || r.snapshot == nil {
		return
	}
	end.Files = wire.Known(files)
	for there, file := range r.told {
		if !r.snapshot.Watches(ctx, file.path) && !file.cameAndWent() {
			end.Unwatched = append(end.Unwatched, there)
		}
	}
	slices.Sort(end.Unwatched)
	if len(unreadable) > 0 {
		end.Unrecorded, end.LookFailed = "cannot read "+cut.Short(strings.Join(unreadable, ", "), 500), true
	}
}

func (r *recorder) fileChange(c tree.Change) *wire.FileChange {
	name, _ := filepath.Rel(r.folder, c.Name) // both are below one folder
	f := &wire.FileChange{Path: filepath.ToSlash(name), BeforeMode: string(c.Before.Mode), AfterMode: string(c.After.Mode)}
	if c.Lacks != nil {
		f.Lacks = c.Lacks.Error()
		return f
	}
	f.Before = wire.Maybe[string]{Value: string(c.Before.Content), Known: c.Before.Mode != ""}
	f.After = wire.Maybe[string]{Value: string(c.After.Content), Known: c.After.Mode != ""}
	return f
}
