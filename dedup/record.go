package dedup

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/runpath"
)

// This file applies the lines that cstream adds when it starts the agent.

// ChangeTool is the Tool of a pseudo-call that reports a change on disk which no real call accounts
// for. It comes as a CallEnded event after the run's calls. It has no ID or Number, and is not
// included in any count of calls.
const ChangeTool = "change"

// SawDisk reports whether the run's Changes come from a snapshot of the disk.
func (r *Run) SawDisk() bool { return r.Record != nil && r.Record.Files.Known }

// ListsEditsOnly reports whether the run's Changes may be incomplete, as when the run ran commands and
// no snapshot of the disk was taken.
func (r *Run) ListsEditsOnly() bool {
	return r.Unrecorded() != "" || r.mayHideChanges() && !r.SawDisk()
}

// mayHideChanges reports whether the run made calls whose changes the stream does not show.
func (r *Run) mayHideChanges() bool { return r.Commands+r.UnlistedCalls+r.NamelessCalls > 0 }

// Unrecorded says why the run may have changed files that are listed neither in its Changes nor in
// the Changes of a later run of the same process. It returns "" if there is no such reason.
func (r *Run) Unrecorded() string {
	switch record := r.Record; {
	case record != nil && record.LookFailed:
		return record.Unrecorded
	case !r.mayHideChanges(), record != nil && record.WatchesTree && record.Unrecorded == "":
		return ""
	case record != nil && record.Unrecorded != "":
		return record.Unrecorded
	}
	return "cstream took no snapshot of the disk"
}

// snapshotCovers reports whether the run's snapshot of the disk covered a path that the stream
// names.
func (r *Run) snapshotCovers(path, dir string) bool {
	if !r.SawDisk() {
		return false
	}
	_, found := slices.BinarySearch(r.Record.Unwatched, runpath.Absolute(path, dir))
	return !found
}

// takeRecord applies one of cstream's own lines, other than an Aborted. It returns the line's run,
// or nil.
func (s *stream) takeRecord(ev *wire.Event) *Run {
	r := cmp.Or(s.bySession[string(ev.SessionID)], s.concluded[string(ev.SessionID)])
	if ev.Kind == wire.RecordStarted && s.bySession[string(ev.SessionID)] == nil {
		r = s.begin(ev)
	}
	if r == nil {
		return nil
	}
	run := r.Run
	switch {
	case ev.Kind == wire.RecordStarted && r.Record == nil:
		s.startRecord(r, ev.Record)
	case r.Record == nil:
	case ev.Kind == wire.RecordTimed:
		r.arrival, r.hasArrivals = ev.Time, true
	case ev.Kind == wire.FileRecorded:
		// A log of format 3 has no ObjectFormat, so only the length of its commit id shows the
		// hash.
		isSHA256 := r.Record.ObjectFormat == "sha256" || len(r.Record.Commit) == 2*sha256.Size
		file := FileChange{FileChange: *ev.File, RunID: r.ID, isSHA256: isSHA256}
		file.Path = runpath.Relative("./"+file.DiskPath, r.Dir)
		r.onDisk = append(r.onDisk, file)
	case ev.Kind == wire.RecordEnded:
		s.endRecord(r, ev.Record)
	case ev.Kind == wire.VerdictRecorded && r.Record.VerdictFollows:
		r.Record.Verdict = ev.Record.Verdict
		s.end(r)
	}
	return run
}

// applyArrival gives an event that has no time the time at which its line arrived, if that is known.
func (r *openRun) applyArrival(ev *wire.Event) {
	if r.hasArrivals {
		ev.Time = cmp.Or(ev.Time, r.arrival)
		if !ev.More {
			r.arrival = time.Time{}
		}
	}
}

// startRecord attaches a record to its run. What the stream itself states takes precedence.
func (s *stream) startRecord(r *openRun, record *wire.ProcessInfo) {
	r.Record = record
	r.Model = cmp.Or(r.Model, record.Model)
	if r.Cwd == "" {
		r.Cwd, r.Dir = record.Cwd, record.Cwd
	}
	if s.byAgent[r.Agent] == r { // the record marks the run's end, so the next init must not end it
		delete(s.byAgent, r.Agent)
	}
	if !r.Agent.StatesPrompt {
		s.prompt(r, record.Prompt)
	}
}

func (s *stream) endRecord(r *openRun, end *wire.ProcessInfo) {
	record := r.Record
	record.EndedAt, record.ExitStatus, record.Stopped, record.Lingered = end.EndedAt, end.ExitStatus, end.Stopped, end.Lingered
	record.Files, record.Unwatched, record.Unrecorded, record.LookFailed = end.Files, end.Unwatched, end.Unrecorded, end.LookFailed
	record.EndBranch, record.EndCommit, record.Metadata, record.Ignored = end.EndBranch, end.EndCommit, end.Metadata, end.Ignored
	slices.Sort(record.Unwatched)
	if record.Files.Known && record.Files.Value != int64(len(r.onDisk)) {
		record.Files, record.Unrecorded, record.LookFailed = wire.Maybe[int64]{}, "the log has lost some of the lines that record them", true
	}
	if r.Status == "" {
		s.abandon(r, record.Failure())
	}
	if end.Usage != nil {
		r.Model, r.Usage.Models, r.Usage.Malformed = string(end.Usage[len(end.Usage)-1].Model), nil, false
		for _, share := range end.Usage {
			r.Usage.Models = addShare(r.Usage.Models, share, r.Model)
		}
	}
	if r.Status == RunSuccess && r.Background != nil && record.Stopped != "" && !record.Lingered {
		r.Status, r.Error, r.ErrorFromLog = RunUnfinished, "stopped: "+record.Stopped, true
	}
	// In a live recording, the caller of Events decides the verdict and needs RunEnded to do so. The
	// run therefore ends now, without waiting for the verdict's line.
	if record.VerdictFollows = end.VerdictFollows; !record.VerdictFollows || r.Input.IsRecording {
		s.end(r)
	}
}

// closeRecord completes a run that is ending with the prompt, times and changes from its record.
func (s *stream) closeRecord(r *openRun) {
	record := r.Record
	s.prompt(r, record.Prompt)
	if record.WatchesTree && record.EndedAt.IsZero() {
		record.Unrecorded, record.LookFailed = "the log ends before they are recorded", true
	}
	if r.hasArrivals || !r.LastAt.After(r.StartedAt) { // the stream has no clock of its own
		r.StartedAt, r.LastAt = record.StartedAt, cmp.Or(record.EndedAt, record.StartedAt)
		r.Duration = r.Duration.Or(between(record.StartedAt, record.EndedAt))
	}
	if s.omit.Has(wire.OmitDetails) {
		return
	}
	slices.SortFunc(r.onDisk, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	reported := r.Changes
	s.emitUnaccounted(r, reported)
	r.Changes = r.mergeChanges(reported)
	r.Unsure = slices.DeleteFunc(r.Unsure, func(path string) bool { return r.snapshotCovers(path, r.Dir) })
}

// mergeChanges combines the changes seen on disk with the changes that the stream reported. The
// disk takes precedence, so a reported change is kept only if the snapshot did not cover its file.
func (r *openRun) mergeChanges(reported []FileChange) (merged []FileChange) {
	onDisk := byPath(r.onDisk)
	for _, f := range reported {
		if seen, found := onDisk[f.Path]; found {
			merged = append(merged, seen)
			delete(onDisk, f.Path)
		} else if !r.snapshotCovers(f.Path, r.Dir) {
			merged = append(merged, f)
		}
	}
	for _, f := range r.onDisk {
		if _, left := onDisk[f.Path]; left {
			merged = append(merged, f)
		}
	}
	return merged
}

// emitUnaccounted emits a ChangeTool call for each change on disk that the run's calls do not
// explain.
func (s *stream) emitUnaccounted(r *openRun, reported []FileChange) {
	byCalls := byPath(reported)
	for i := range r.onDisk {
		if accountsFor(byCalls[r.onDisk[i].Path], r.onDisk[i]) {
			continue
		}
		r.onDisk[i].countLines()
		s.emitCall(CallEnded, r, r.ChangeCall(r.onDisk[i]))
	}
}

// ChangeCall returns the ChangeTool call that stands for one of the run's Changes.
func (r *Run) ChangeCall(f FileChange) *Call {
	return &Call{
		Source: r.Input.Name, RunID: r.ID, SessionID: r.SessionID, Tool: ChangeTool, Status: CallOK, Path: f.Path, Target: f.Path,
		Change: f.Change, LinesAdded: f.LinesAdded, LinesRemoved: f.LinesRemoved, file: &f, agent: r.Agent,
	}
}

// accountsFor reports whether the change that calls reported matches the change seen on disk.
// Content that is unknown on either side counts as matching.
func accountsFor(reported, seen FileChange) bool {
	sameKind := reported.Change == seen.Change || reported.Change == wire.Written && seen.Change != wire.Deleted
	if seen.Change == wire.Deleted {
		return sameKind
	}
	// Claude Code reports CRLF line endings as LF.
	same := func(a, b wire.Maybe[string]) bool {
		return !a.Known || !b.Known || a == b || a.Value == strings.ReplaceAll(b.Value, "\r\n", "\n")
	}
	keptMode := seen.AfterMode == cmp.Or(seen.BeforeMode, wire.RegularMode)
	return sameKind && keptMode && same(reported.Before, seen.Before) && same(reported.After, seen.After)
}

func byPath(files []FileChange) map[string]FileChange {
	index := make(map[string]FileChange, len(files))
	for _, f := range files {
		index[f.Path] = f
	}
	return index
}
