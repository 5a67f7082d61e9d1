package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/snapshot"
)

// This file chooses the run, and the folder in which to undo or redo it.

// A place is where a run is undone or redone.
type place struct {
	top       string // the work tree or, outside git, the run's folder; nothing above it is touched
	subfolder string // the path from top to the run's folder, with forward slashes
}

func placeAt(dir string) (place, error) {
	at, err := snapshot.Locate(dir)
	return place{cmp.Or(at.Top, at.Dir), at.Subfolder}, err
}

// placeOf returns the place where a run was made. It returns the zero place if the run's folder is not
// on the same volume as the current folder.
func placeOf(run *dedup.Run, here snapshot.Location) place {
	dir := run.Dir
	if record := run.Record; record != nil {
		if snapshot.IsNearby(record.Top, here.Dir) {
			return place{record.Top, record.Subfolder}
		}
		dir = record.Cwd
	}
	if !snapshot.IsNearby(dir, here.Dir) {
		return place{}
	}
	p, _ := placeAt(dir) // after an error it is zero
	return p
}

// isAt reports whether p is the current work tree. Outside git, it reports whether p is the current
// folder or is below it.
func (p place) isAt(here snapshot.Location) bool {
	if here.Top != "" {
		return isSameFolder(p.top, here.Top)
	}
	at, err := snapshot.Locate(p.top) // a link may lead out of the current folder
	for dir := at.Dir; err == nil && p.top != ""; dir = filepath.Dir(dir) {
		if isSameFolder(dir, here.Dir) {
			return true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return false
}

func isSameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// chooseRun returns the latest run that was made in the current work tree or folder. If r.Tree is
// set, it returns the latest run wherever that was made.
func chooseRun(events iter.Seq2[*dedup.Event, error], r Request) (*dedup.Run, place, error) {
	here, err := snapshot.Locate(r.Dir)
	if err != nil {
		return nil, place{}, err
	}
	var latest, elsewhere *dedup.Run
	var stray *decode.LineError // a damaged line after the latest run, outside any run
	openRuns := 0
	for ev, err := range events {
		var damaged *decode.LineError
		var unread *decode.InputError
		switch {
		case errors.Is(err, decode.ErrNotUTF8), errors.Is(err, decode.ErrNoEvents):
		case errors.As(err, &damaged) && !errors.As(err, new(*wire.ForeignError)):
			if openRuns == 0 {
				stray = damaged
			}
		case errors.As(err, &unread):
			return nil, place{}, fmt.Errorf("cannot read %s: %w", unread.Source, verdict.WithoutPath(unread.Err))
		case err != nil:
			return nil, place{}, err
		case ev.Kind == dedup.RunStarted:
			openRuns++
		case ev.Kind != dedup.RunEnded:
		case r.Tree == "" && ev.Run.Cwd != "" && !placeOf(ev.Run, here).isAt(here):
			// The run was made elsewhere. A run that names no folder is assumed to have been made here.
			openRuns--
			if elsewhere == nil || !elsewhere.SawDisk() {
				elsewhere = ev.Run
			}
		default:
			openRuns--
			if latest == nil || isLater(ev.Run, latest) {
				latest, stray = ev.Run, nil
			}
		}
	}
	switch {
	case latest == nil:
		return nil, place{}, noRunHere(elsewhere, r)
	case stray != nil:
		return nil, place{}, &Refusal{Reason: fmt.Sprintf("%s:%d is damaged, and a later run may have begun there; to %s the run before that line, give %s as the log",
			stray.Source, stray.Line, r.Direction, latest.ID)}
	case r.Tree == "":
		return latest, placeOf(latest, here), nil
	}
	p, err := placeInTree(latest, r.Tree, r.Env)
	return latest, p, err
}

// isLater reports whether run began later than the run called than. Runs in different logs are compared
// by their start times. Within one log, or if the times are unknown or equal, the order of reading
// decides.
func isLater(run, than *dedup.Run) bool {
	began := func(r *dedup.Run) time.Time {
		if r.Record != nil {
			return r.Record.StartedAt
		}
		return r.StartedAt
	}
	if run.Input.Number == than.Input.Number || began(run).IsZero() || began(than).IsZero() || began(run).Equal(began(than)) {
		return run.Number > than.Number
	}
	return began(run).After(began(than))
}

func noRunHere(elsewhere *dedup.Run, r Request) error {
	switch {
	case elsewhere == nil:
		return errors.New("no run begins in the input")
	case !elsewhere.SawDisk():
		if err := checkRecord(elsewhere, r); !errors.As(err, new(*Refusal)) {
			return err
		}
	}
	return fmt.Errorf("no run in the input was made in this folder: the run at %s was in %s; to %s its changes in another folder, name that folder with --tree DIR",
		elsewhere.ID, elsewhere.Record.Cwd, r.Direction)
}

// placeInTree returns the place for --tree DIR. It refuses the top of a work tree if the run was in
// one of its subfolders, and a subfolder if the run was at the top of the same repository. In both
// cases the run's new files would land in the wrong folder.
func placeInTree(run *dedup.Run, dir string, env []string) (place, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return place{}, errors.New("--tree " + dir + " is not a folder")
	}
	p, err := placeAt(dir)
	record := run.Record
	if err != nil || record == nil {
		return p, err
	}
	const wrongFolder = "--tree must name the run's own folder, and the run at %s was %s its work tree; use --tree %s"
	switch {
	case p.subfolder == "" && filepath.IsLocal(record.Subfolder):
		meant := filepath.Join(dir, record.Subfolder)
		if info, err := os.Stat(meant); err == nil && info.IsDir() {
			return p, fmt.Errorf(wrongFolder, run.ID, "in a subfolder of", meant)
		}
	case p.subfolder != "" && record.Top != "" && record.Subfolder == "":
		if snapshot.Describe(context.Background(), p.top, env).Repository == record.Repo {
			return p, fmt.Errorf(wrongFolder, run.ID, "at the top of", p.top)
		}
	}
	return p, nil
}
