package wire

import "time"

// A ProcessInfo is what cstream knows of a run because it started the agent, and adds to the
// stream in lines of its own. What is not known is empty.
type ProcessInfo struct {
	// These come after the run's first event.
	Process              string // is the same for the runs of one process
	StartedAt            time.Time
	Prompt, Cwd, Model   string
	Repo, Branch, Commit string
	// Top is the git work tree's folder, with no links in its path, and Subfolder leads from
	// there to the run's folder. Outside git, and in a log of format 3, both are empty.
	Top, Subfolder string
	ObjectFormat   string // the repository's: sha1 or sha256
	Format         int64  // of the log
	ForkOf         string // the session that this one was forked from
	WatchesTree    bool   // changes on disk are to follow

	// These come last.
	EndedAt    time.Time
	ExitStatus Maybe[int64] // unknown if the process went on to another run
	Stopped    string       // why cstream stopped the process, if it did
	Lingered   bool         // that was only because it outlived its result

	EndBranch, EndCommit string // where HEAD was once the process had gone

	// Files counts the changes on disk, if they were recorded. They are those of the whole process.
	Files Maybe[int64]
	// Unwatched are the absolute paths of the agent's own edits that Files cannot include, as git
	// ignores them or they are outside the tree. Without Files, it has only those that git ignores.
	Unwatched []string
	// Metadata are the folders that were created or deleted, and the files and folders of which
	// only the permissions changed. Ignored are the changes to what git ignores. These have
	// only a DiskPath, a Change and, in Metadata, modes and permissions.
	Metadata, Ignored []FileChange
	// Unrecorded says why they were not recorded, in whole or in part. LookFailed is set
	// if they were meant to be.
	Unrecorded string
	LookFailed bool
}

// Failure says how the process ended, as in "exited with status 7", if that was not well.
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
