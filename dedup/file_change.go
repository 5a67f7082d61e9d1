package dedup

import (
	"cmp"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/patch"
)

// A FileChange is what happened to one file: either one call's change, or the net of several.
type FileChange struct {
	wire.FileChange
	RunID string // of the last run that changed the file
	// LinesAdded and LinesRemoved are set in a Run's Changes, if the content is known.
	LinesAdded, LinesRemoved wire.Maybe[int64]

	isSHA256 bool // the file's repository names objects by SHA-256
	// If secrets in Before or After are masked, these fields hold the same lines with a fingerprint
	// in place of each secret. Diffing them shows that a secret changed even though both masks look
	// alike.
	beforeKey, afterKey string
}

// A Diff is one file's change in git's format.
type Diff = patch.Diff

// Diff returns the change as a patch. It is zero if the content is not known, or has not changed.
func (f FileChange) Diff() Diff {
	if !f.HasContent() {
		return Diff{}
	}
	before := patch.Version{Mode: cmp.Or(f.BeforeMode, f.AfterMode, wire.RegularMode), Content: f.Before.Value, Key: f.beforeKey}
	after := patch.Version{Mode: cmp.Or(f.AfterMode, before.Mode), Content: f.After.Value, Key: f.afterKey}
	switch f.Change {
	case wire.Created:
		before = patch.Version{}
	case wire.Deleted:
		after = patch.Version{}
	}
	return patch.Between(f.Path, before, after, f.isSHA256)
}

// countLines sets LinesAdded and LinesRemoved, unless they are set already or cannot be known.
func (f *FileChange) countLines() {
	if f.HasContent() && !f.LinesAdded.Known {
		added, removed := patch.CountLines(f.Before.Value, f.After.Value)
		f.LinesAdded, f.LinesRemoved = wire.Known(int64(added)), wire.Known(int64(removed))
	}
}

// Masked returns a copy that hides the secrets which m knows.
func (f FileChange) Masked(m Masker) FileChange {
	f.Path, f.DiskPath, f.Lacks = m.String(f.Path), m.String(f.DiskPath), m.String(f.Lacks)
	f.Before.Value, f.beforeKey = m.Fingerprint(f.Before.Value)
	f.After.Value, f.afterKey = m.Fingerprint(f.After.Value)
	return f
}

// FileChange returns what a call that has ended did to its file, with the content.
// Its Change is empty if the call did nothing.
func (c *Call) FileChange() FileChange {
	f := c.bareChange()
	if f.Change != "" && f.Lacks == "" {
		contents := c.inspect()
		f.Before, f.After = contents.Before, contents.After
	}
	if c.masker != nil {
		f = f.Masked(c.masker)
	}
	return f
}

// bareChange is FileChange without the content.
func (c *Call) bareChange() (f FileChange) {
	if c.Path == "" {
		return f
	}
	f.Path, f.Change, f.RunID = c.Path, c.Change, c.RunID
	if c.pathIsUnsure {
		f.Lacks = "its path follows a cd, so its place is unknown"
	}
	if c.file != nil {
		f.BeforeMode, f.AfterMode, f.Lacks = c.file.BeforeMode, c.file.AfterMode, c.file.Lacks
	}
	return f
}
