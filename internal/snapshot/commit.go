package snapshot

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A commit describes the files in a repository's HEAD, as far as the index shows them.
type commit struct {
	index     map[string]indexEntry
	indexedAt int64
	exists    bool
	staged    map[string]bool
	absent    map[string]bool // the blobs that a partial clone has not fetched
	converted map[string]bool // files that a filter or a line-ending rule makes differ from their blobs
}

// readCommit asks git which files HEAD holds. It never fails: if git cannot confirm that HEAD holds a
// file's content, the file is copied instead.
func (r *repository) readCommit(ctx context.Context) *commit {
	if r.loadIndex(ctx) != nil {
		return new(commit)
	}
	c := &commit{index: r.index, staged: map[string]bool{}}
	var convertErr error
	var asking sync.WaitGroup
	asking.Go(func() {
		if c.absent, convertErr = r.absentBlobs(ctx); convertErr == nil {
			c.converted, convertErr = r.converted(ctx, c.absent)
		}
	})
	staged, err := r.output(ctx, nil, "diff-index", "--cached", "--name-only", "--no-renames", "--ignore-submodules", "-z", "HEAD", "--")
	for name := range strings.SplitSeq(staged, "\x00") {
		c.staged[name] = true
	}
	asking.Wait()
	c.exists = err == nil
	if index, err := stampOf(filepath.Join(r.gitDir, "index")); err == nil && convertErr == nil {
		c.indexedAt = index.mtime
	}
	return c
}

// find returns the id of the blob that a file may equal, and whether the file surely equals it. It
// compares the file's stamp with the index, and disregards index flags such as assume-unchanged.
func (c *commit) find(name string, now stamp) (blob string, sure bool) {
	entry := c.index[name]
	if !c.exists || c.staged[name] || entry.blob == "" || c.absent[entry.blob] {
		return "", false
	}
	then := entry.stamp
	same := then.mtime == now.mtime && then.size == now.size && now.size < 1<<32 &&
		(now.ctime == 0 || then.ctime == now.ctime && uint32(then.inode) == uint32(now.inode))
	return entry.blob, same && now.changedAt() < c.indexedAt && !c.converted[name]
}

// absentBlobs lists the blobs of HEAD that a partial clone lacks. If asked about such a blob, a git
// too old to know GIT_NO_LAZY_FETCH would start a process to fetch it.
func (r *repository) absentBlobs(ctx context.Context) (map[string]bool, error) {
	if r.outputLine(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) == "" {
		return nil, nil
	}
	lines, err := r.output(ctx, nil, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", "HEAD", "--")
	absent := map[string]bool{}
	for line := range strings.FieldsSeq(lines) {
		absent[strings.TrimPrefix(line, "?")] = true
	}
	return absent, err
}

// converted returns the tracked files that may differ from their blobs although git calls them
// clean. A file with a filter or a working-tree-encoding always counts. Any other conversion
// changes the size, so for those the sizes are compared.
func (r *repository) converted(ctx context.Context, absent map[string]bool) (map[string]bool, error) {
	var names []byte
	suspects, converted := map[string]bool{}, map[string]bool{}
	autoCRLF := r.outputLine(ctx, "config", "--get", "--type=bool-or-str", "core.autocrlf")
	for _, name := range r.names { // sorted, or git would reread each folder's attributes many times
		if absent[r.index[name].blob] {
			continue
		}
		names = append(append(names, name...), 0)
		if autoCRLF != "" && autoCRLF != "false" {
			suspects[name] = true
		}
	}
	attributes, err := r.output(ctx, names, "check-attr", "--all", "--stdin", "-z")
	if err != nil {
		return nil, err
	}
	for triple := range slices.Chunk(strings.Split(attributes, "\x00"), 3) { // path, attribute and value
		switch {
		case len(triple) < 3 || triple[2] == "unset":
		case triple[1] == "filter", triple[1] == "working-tree-encoding":
			converted[triple[0]] = true
		case slices.Contains([]string{"text", "eol", "crlf", "ident"}, triple[1]):
			suspects[triple[0]] = true
		}
	}
	return converted, r.compareSizes(ctx, suspects, converted)
}

// compareSizes adds to differing each of the suspects whose size in the index is not the size of
// its blob.
func (r *repository) compareSizes(ctx context.Context, suspects, differing map[string]bool) error {
	if len(suspects) == 0 {
		return nil
	}
	var names []string
	var blobs []byte
	for name := range suspects {
		names, blobs = append(names, name), append(append(blobs, r.index[name].blob...), '\n')
	}
	sizes, err := r.output(ctx, blobs, "cat-file", "--batch-check=%(objectsize)", "--buffer")
	for _, name := range names {
		var size string
		size, sizes, _ = strings.Cut(sizes, "\n")
		if number(size) != r.index[name].stamp.size {
			differing[name] = true
		}
	}
	return err
}
