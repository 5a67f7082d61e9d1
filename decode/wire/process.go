package wire

import "time"

// A ProcessInfo is what cstream knows about a run because it started the agent. cstream adds
// this information to the stream in lines of its own. A field is empty if it is unknown.
type ProcessInfo struct {
	// These fields come in a RecordStarted event, after the run's first event.
	Process              string // an id that the runs of one process share
	StartedAt            time.Time
	Prompt, Cwd, Model   string
	Repo, Branch, Commit string
	// Top is the root of the git work tree, with symbolic links resolved. Subfolder is the
	// path from Top to the run's folder. Both are empty outside git, and in a log of format 3.
	Top, Subfolder string
	ObjectFormat   string // the repository's hash function: sha1 or sha256
	Format         int64  // the version of the log format
	ForkOf         string // the session that this one was forked from
	WatchesTree    bool   // cstream will record the changes on disk when the run ends

	// These fields come in a RecordEnded event, at the end of the run.
	EndedAt    time.Time
	ExitStatus Maybe[int64] // unknown if the process went on to another run
	Stopped    string       // why cstream stopped the process, if it did
	Lingered   bool         // it was stopped only because it kept running after its result

	EndBranch, EndCommit string // where HEAD was after the process exited

	// Usage, if set, is what the run used according to the agent's own session file. The last Share
	// names the run's own model.
	Usage []Share

	// Files is the number of files that changed on disk, if the changes were recorded. It covers the
	// whole process, not only this run.
	Files Maybe[int64]
	// Unwatched lists the absolute paths of files that the agent edited but that Files cannot
	// include, because git ignores them or they are outside the work tree. If Files is
	// unknown, it lists only the files that git ignores.
	Unwatched []string
	// Metadata lists the folders that were created or deleted, and the files and folders whose only
	// change was to their permissions. Ignored lists the changes to paths that git ignores. The
	// entries have a DiskPath and a Change, but no content.
	Metadata, Ignored []FileChange
	// Unrecorded says why some or all of the changes on disk were not recorded. LookFailed is set if
	// cstream was meant to record them, but the snapshot or the comparison with it failed.
	Unrecorded string
	LookFailed bool

	// VerdictFollows is set if the run is to be judged by gates or checks. The Verdict then comes in
	// a VerdictRecorded event, and is nil until then.
	VerdictFollows bool
	Verdict        *Verdict
}

// Failure says how the process failed, as in "exited with status 7". It returns "" if the
// process did not fail, or if r is nil.
func (r *ProcessInfo) Failure() string {
	switch {
	case r == nil || r.Lingered:
	case r.Stopped != "":
		return "was stopped: " + r.Stopped
	case r.ExitStatus.Value != 0:
		return "exited with status " + r.ExitStatus.String()
	}
	return ""
}
