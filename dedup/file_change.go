package dedup

import (
	"cmp"
	"hash/maphash"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/patch"
)

// A FileChange is what happened to one file: either one call's change, or the net of several.
type FileChange struct {
	wire.FileChange
	RunID string // the ID of the last run that changed the file
	// LinesAdded and LinesRemoved are set in a Run's Changes, if the content is known.
	LinesAdded, LinesRemoved wire.Maybe[int64]

	isSHA256 bool // the file's repository names objects by SHA-256
	// If secrets in Before or After are masked, these fields hold the same lines with a fingerprint
	// in place of each secret. Diffing them shows that a secret changed even though both masks look
	// alike.
	beforeKey, afterKey string
	// If Before and After were known and have been dropped, these are their hashes. Otherwise they are 0.
	beforeHash, afterHash uint64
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

var contentSeed = maphash.MakeSeed()

// dropContent keeps only the hashes of the content.
func (f *FileChange) dropContent() {
	drop := func(content *wire.Maybe[string]) (hash uint64) {
		if content.Known {
			hash = maphash.String(contentSeed, content.Value)
		}
		*content = wire.Maybe[string]{}
		return hash
	}
	f.beforeHash, f.afterHash = drop(&f.Before), drop(&f.After)
}

// isRestored reports whether the file is known to end as it began.
func (f *FileChange) isRestored() bool {
	sameContent := f.Before.Known && f.Before == f.After && f.beforeKey == f.afterKey || f.beforeHash != 0 && f.beforeHash == f.afterHash
	return sameContent && f.Lacks == "" && (f.BeforeMode == f.AfterMode || f.BeforeMode == "" || f.AfterMode == "")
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
		f.Lacks = "its path is relative and follows a cd, so its folder is unknown"
	}
	if c.file != nil {
		f.BeforeMode, f.AfterMode, f.Lacks = c.file.BeforeMode, c.file.AfterMode, c.file.Lacks
	}
	return f
}
