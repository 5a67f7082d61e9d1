package undo

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/runpath"
)

// This file turns a run's record into steps, without looking at the disk.

type kind int

const (
	absent kind = iota
	regular
	link
	folder
	special // a FIFO, a socket or a device, which no record holds
)

// A state describes what is at a path, before or after the run.
type state struct {
	kind           kind
	content        string // for a link, its target
	permissions    fs.FileMode
	hasPermissions bool // if false, permissions are git's defaults: 666 or 777, less the umask
}

// A step changes one path from one state to another. If a file became a folder, its path has two steps.
type step struct {
	path     string // relative to the run's folder
	name     string // relative to the top of the work tree
	from, to state

	isChosen        bool
	onlyPermissions bool   // the content is not known, and stays as it is
	isPortable      bool   // the permissions on disk may differ from the recorded ones
	whyNoContent    string // why the log lacks the content; empty if it has it
	problem         string // why the step is impossible, whatever is on disk; usually empty
}

func (s *step) isFolder() bool { return s.from.kind == folder || s.to.kind == folder }

// steps returns all the steps of the run, sorted by name.
func (p *Plan) steps() (steps []*step) {
	for _, f := range p.Run.Changes {
		if f.DiskPath != "" {
			steps = append(steps, p.stepOf(f.FileChange))
		}
	}
	for _, f := range p.Run.Record.Metadata {
		s := p.stepOf(f)
		s.onlyPermissions, s.whyNoContent = s.from.kind != absent && s.to.kind != absent, ""
		changesKind := s.onlyPermissions && s.from.kind != s.to.kind
		addsOrRemovesFile := !s.onlyPermissions && !s.isFolder()
		if changesKind || addsOrRemovesFile || s.from.kind == link {
			s.problem = "the log's entry for it is invalid"
		}
		steps = append(steps, s)
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.name, b.name) })
	chooseFolders(steps)
	return steps
}

func (p *Plan) stepOf(f wire.FileChange) *step {
	r := p.request
	s := &step{
		path: path.Clean(f.DiskPath), name: path.Join(p.place.subfolder, f.DiskPath), whyNoContent: f.Lacks,
		from: stateOf(f.AfterMode, f.AfterPermissions, f.After.Value), to: stateOf(f.BeforeMode, f.BeforePermissions, f.Before.Value),
	}
	if r.Direction == Redo {
		s.from, s.to = s.to, s.from
	}
	s.isChosen = r.Only == nil || p.allows(s.path)
	// With --tree, the work tree may have another umask, so the recorded permissions need not match. The
	// log may also come from anyone, so no file in that work tree is made setuid or setgid.
	s.isPortable = r.Tree != "" || !s.from.hasPermissions && !s.to.hasPermissions
	if s.isPortable && !s.isFolder() {
		s.to.permissions &^= fs.ModeSetuid | fs.ModeSetgid
	}
	if s.whyNoContent == "" && !f.HasContent() {
		s.whyNoContent = "its line in the log is incomplete"
	}
	_, err := filepath.Localize(strings.ToValidUTF8(s.name, "_"))
	switch {
	case path.IsAbs(f.DiskPath) || s.name == ".." || strings.HasPrefix(s.name, "../"):
		s.problem = "it is outside the work tree"
	case runpath.IsInGit(s.name):
		s.problem = "it is inside .git"
	case err != nil, s.name == "." && (s.from.kind != folder || s.to.kind != folder):
		s.problem = "its name is not valid on this system"
	case f.Altered:
		s.problem = "its content is masked or edited in this copy of the log"
	}
	return s
}

// chooseFolders sets isChosen on each step that creates or deletes a folder above a chosen file.
func chooseFolders(steps []*step) {
	holdsChosen := map[string]bool{}
	for _, s := range steps {
		for dir := path.Dir(s.name); s.isChosen && !holdsChosen[dir]; dir = path.Dir(dir) {
			holdsChosen[dir] = true
		}
	}
	for _, s := range steps {
		s.isChosen = s.isChosen || s.isFolder() && !s.onlyPermissions && holdsChosen[s.name]
	}
}

func stateOf(mode, permissions, content string) state {
	s := state{content: content}
	switch mode {
	case wire.RegularMode:
		s.kind, s.permissions = regular, 0o666
	case wire.ExecutableMode:
		s.kind, s.permissions = regular, 0o777
	case wire.LinkMode:
		s.kind = link
	case wire.FolderMode:
		s.kind, s.permissions = folder, 0o777
	}
	if bits, err := strconv.ParseUint(permissions, 8, 12); err == nil && hasPermissions {
		s.permissions, s.hasPermissions = fs.FileMode(bits)&fs.ModePerm, true
		for bit, mode := range map[uint64]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky} {
			if bits&bit != 0 {
				s.permissions |= mode
			}
		}
	}
	return s
}

// permissionsFor returns the permissions to give a file or folder whose current permissions are now. If
// isPortable is set, only the bits that the run changed are changed.
func (s *step) permissionsFor(now fs.FileMode) fs.FileMode {
	changed := s.from.permissions ^ s.to.permissions
	switch {
	case !hasPermissions:
		return now
	case !s.isPortable:
		return s.to.permissions
	case !s.to.hasPermissions: // as in git, whoever may read the file may execute it
		return now&^changed | s.to.permissions&changed&(now>>2)
	}
	return now&^changed | s.to.permissions&changed
}

// allows reports whether --only allows a file, whose path is relative to the run's folder. The relative
// path is matched even if it begins with "..", because the user sees that path in the list of actions.
func (p *Plan) allows(file string) bool {
	folder := filepath.Join(p.place.top, p.place.subfolder)
	folders := []string{folder}
	if resolved, err := filepath.EvalSymlinks(p.request.Dir); err == nil && resolved == folder {
		folders = append(folders, p.request.Dir)
	}
	return p.request.Only.Allows(file, folders...)
}
