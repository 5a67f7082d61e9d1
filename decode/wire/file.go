package wire

// A FileChange is what happened to one file: the change that one call made, or the net result
// of several changes. It may come from the agent's stream or from a snapshot of the disk.
type FileChange struct {
	Path   string // relative to its run's folder if inside it, with forward slashes
	Change Change

	// Before and After are the file's content, where it is known. A created file has no
	// Before, and a deleted file has no After.
	Before, After         Maybe[string]
	BeforeMode, AfterMode string // as git spells them, such as 100755; empty if unknown
	Lacks                 string // if set, why the content is missing

	// The remaining fields are set only for a change that was seen on disk.
	DiskPath                            string // relative to the run's folder, so it may begin with ..
	BeforePermissions, AfterPermissions string // in octal, such as 644; empty if unknown
	Altered                             bool   // the change differs from what cstream recorded, as in a masked copy of a log
}

// The modes of a FileChange.
const (
	RegularMode    = "100644"
	ExecutableMode = "100755"
	LinkMode       = "120000"
	FolderMode     = "040000" // only in the Metadata and Ignored of a ProcessInfo
)

// HasContent reports whether the change is known well enough to be made or undone.
func (f FileChange) HasContent() bool {
	return (f.Before.Known || f.Change == Created) && (f.After.Known || f.Change == Deleted)
}

// IsFolder reports whether the change is to a folder.
func (f FileChange) IsFolder() bool { return f.BeforeMode == FolderMode || f.AfterMode == FolderMode }
