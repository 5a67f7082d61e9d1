package wire

// A FileChange is what happened to one file, by one call or on balance, whoever saw it.
type FileChange struct {
	Path   string // relative to its run's folder if inside it, with forward slashes
	Change Change

	// Before and After are its content, where that is known. A file that was created has
	// none before, and one that was deleted none after.
	Before, After         Maybe[string]
	BeforeMode, AfterMode string // as git spells them, such as 100755; empty if unknown
	Lacks                 string // why a change that was seen on disk has no content

	// The rest is known only of a change that was seen on disk.
	DiskPath                            string // relative to the run's folder, so it may begin with ..
	BeforePermissions, AfterPermissions string // in octal, such as 644; empty if unknown
	Altered                             bool   // it is not as cstream recorded it, as in a masked copy of a log
}

// The modes of a FileChange.
const (
	RegularMode    = "100644"
	ExecutableMode = "100755"
	LinkMode       = "120000"
	FolderMode     = "040000" // only in a Record's Metadata
)

// HasContent reports whether the change is known well enough to be made or undone.
func (f FileChange) HasContent() bool {
	return (f.Before.Known || f.Change == Created) && (f.After.Known || f.Change == Deleted)
}
