package undo

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/patch"
)

// temporaryPrefix starts the name of a staged file, which has been written but not yet renamed into place.
const temporaryPrefix = ".cstream-undo-"

func isTemporary(base string) bool { return strings.HasPrefix(base, temporaryPrefix) }

// A writer carries out the actions of a Plan.
type writer struct {
	*disk
	staged      map[string]string      // maps each new file's final name to its temporary name
	folderModes map[string]fs.FileMode // the final permissions of folders, which cleanUp sets
}

// Apply carries out the plan's actions. It first writes every new file under a temporary name, so that a
// full disk or an unwritable folder stops it before any file has changed. If a later action fails, the
// earlier actions stay done, and repeating the undo or redo finishes the work.
func (p *Plan) Apply() (err error) {
	w := &writer{disk: p.disk, staged: map[string]string{}, folderModes: map[string]fs.FileMode{}}
	defer func() { err = cmp.Or(err, w.cleanUp()) }()
	w.removeLeftovers()
	prepared := map[string]bool{}
	for _, a := range p.Actions {
		if err := w.stage(a, prepared); err != nil {
			return fmt.Errorf("cannot %s %s: %w; nothing was changed", a.Verb, patch.Quote(a.Path), withoutPaths(err))
		}
	}
	// Symlinks are put in place only in the last phase, so no action can follow a symlink that came from
	// the log.
	for _, phase := range []struct {
		actions iter.Seq2[int, Action]
		do      func(Action) error
	}{
		{slices.Backward(p.Actions), w.delete},
		{slices.All(p.Actions), w.makeFolders},
		{slices.All(p.Actions), w.chmod},
		{slices.All(p.Actions), w.rename},
	} {
		for _, a := range phase.actions {
			if err := phase.do(a); err != nil {
				return fmt.Errorf("cannot %s %s: %w; fix that and run %s again to finish", a.Verb, patch.Quote(a.Path), withoutPaths(err), p.request.Direction)
			}
		}
	}
	return nil
}

func withoutPaths(err error) error {
	if failed := new(os.LinkError); errors.As(err, &failed) {
		return failed.Err
	}
	return verdict.WithoutPath(err)
}

// removeLeftovers removes the temporary files of an undo that was killed.
func (w *writer) removeLeftovers() {
	for dir, names := range w.listings {
		for _, base := range names {
			if isTemporary(base) {
				_ = remove(w.root, path.Join(dir, base)) // a leftover does no harm
			}
		}
	}
}

// stage checks that an action's folder can be written. If the action makes a file or link, stage
// writes it there under a temporary name.
func (w *writer) stage(a Action, prepared map[string]bool) error {
	if a.Verb == Chmod {
		return nil
	}
	dir := w.nearestFolder(a.name)
	parent := w.find(dir).info
	temporary := path.Join(dir, temporaryPrefix+rand.Text())
	if !prepared[dir] {
		prepared[dir] = true
		if mode := permissionsOf(parent); hasPermissions && mode&0o200 == 0 && w.root.Chmod(dir, mode|0o200) == nil {
			w.folderModes[dir] = mode
		}
		if err := cmp.Or(w.root.WriteFile(temporary, nil, 0o600), remove(w.root, temporary)); err != nil {
			return err
		}
	}
	if a.to.kind != regular && a.to.kind != link {
		return nil
	}
	w.staged[a.name] = temporary
	owner := cmp.Or(a.now, parent)
	if a.to.kind == link {
		defer copyOwner(w.root, temporary, owner)
		return w.root.Symlink(filepath.FromSlash(a.to.content), temporary)
	}
	file, err := w.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, a.to.permissions.Perm())
	if err != nil {
		return err
	}
	copyOwner(w.root, temporary, owner)
	_, err = file.WriteString(a.to.content)
	if err == nil && a.to.hasPermissions {
		err = file.Chmod(a.to.permissions)
	}
	return cmp.Or(err, file.Close())
}

func (w *writer) delete(a Action) error {
	if a.Verb != Delete {
		return nil
	}
	err := remove(w.root, a.name)
	if err == nil {
		delete(w.folderModes, a.name)
	}
	if errors.Is(err, fs.ErrExist) { // something has been put into the folder meanwhile
		return nil
	}
	return err
}

func (w *writer) makeFolders(a Action) error {
	if a.Verb != Create {
		return nil
	}
	if err := w.root.MkdirAll(path.Dir(a.name), 0o777); err != nil || a.to.kind != folder {
		return err
	}
	if err := w.root.Mkdir(a.name, a.to.permissions.Perm()|0o700); err != nil {
		return err
	}
	copyOwner(w.root, a.name, w.find(w.nearestFolder(a.name)).info)
	if !a.to.hasPermissions {
		return nil
	}
	w.folderModes[a.name] = a.to.permissions
	// Set the permissions now as well as in cleanUp, in case this process is killed.
	return w.root.Chmod(a.name, a.to.permissions|0o700)
}

func (w *writer) chmod(a Action) error {
	switch {
	case a.Verb != Chmod:
	case a.to.kind == folder:
		w.folderModes[a.name] = a.to.permissions
	default:
		return w.root.Chmod(a.name, a.to.permissions)
	}
	return nil
}

func (w *writer) rename(a Action) error {
	if a.Verb != Create && a.Verb != Replace || a.to.kind == folder {
		return nil
	}
	err := rename(w.root, w.staged[a.name], a.name)
	if err == nil {
		delete(w.staged, a.name)
	}
	return err
}

// cleanUp removes the staged files that were never renamed. It then gives the folders their final
// permissions, the deepest first.
func (w *writer) cleanUp() (err error) {
	for _, temporary := range w.staged {
		_ = remove(w.root, temporary) // it may never have been made
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(w.folderModes))) {
		if failed := w.root.Chmod(dir, w.folderModes[dir]); failed != nil {
			err = fmt.Errorf("cannot set the permissions of %s: %w", patch.Quote(dir), withoutPaths(failed))
		}
	}
	return err
}
