// Package undo puts files back as they were before a run, or as the run left them. It takes their
// content from the run's log, and not from git.
//
// A log is untrusted. Every path is checked before anything is written, and all writes go
// through an os.Root at the top of the work tree.
package undo

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"

	"github.com/cstream/cstream/cmd/internal/glob"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// A Direction says whether a run is undone or redone.
type Direction string

// The directions, by the names of their commands.
const (
	Undo Direction = "undo"
	Redo Direction = "redo"
)

// A Request holds the options of one undo or redo.
type Request struct {
	Direction Direction
	Dir       string    // the current folder
	Tree      string    // if set, the folder to use in place of the run's own
	Only      glob.List // if set, only the files that it allows are restored
	Env       []string  // the environment in which git runs
}

// A Plan is an undo or a redo of one run, checked against the disk. The caller must call Close.
type Plan struct {
	Run     *dedup.Run
	Actions []Action // sorted by path; empty if there is nothing to do

	request Request
	place   place
	disk    *disk
}

// An Action is one thing that a Plan does to the disk.
type Action struct {
	Verb Verb
	Path string // relative to the run's folder; a folder's path ends in /

	name string      // relative to the top of the work tree
	to   state       // the wanted state, with its final permissions
	now  fs.FileInfo // what is there now; nil if there is nothing, or an earlier action deletes it
}

// A Verb says what an Action does.
type Verb string

// The verbs.
const (
	Create  Verb = "create"
	Replace Verb = "replace"
	Delete  Verb = "delete"
	Chmod   Verb = "chmod"
)

// A Refusal is the error for a run that cannot be undone or redone exactly. Nothing has been
// changed.
type Refusal struct {
	Reason string
	Files  []string // each is a path and what is wrong with it
}

func (r *Refusal) Error() string { return r.Reason }

// Prepare reads the events to their end, chooses the run, and checks each of the run's files against the
// disk. It changes nothing; call Apply on the Plan to do so. If the run cannot be undone or redone
// exactly, the error is a *Refusal.
func Prepare(events iter.Seq2[*dedup.Event, error], r Request) (*Plan, error) {
	run, place, err := chooseRun(events, r)
	if err != nil {
		return nil, err
	}
	if err := checkRecord(run, r); err != nil {
		return nil, err
	}
	p := &Plan{Run: run, request: r, place: place}
	if p.disk, err = openDisk(place.top); err != nil {
		return nil, err
	}
	if p.Actions, err = check(p.steps(), p.disk); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close releases the handle on the work tree.
func (p *Plan) Close() { _ = p.disk.root.Close() } // nothing is written through the handle itself

// checkRecord refuses a run whose changes on disk are not all in the log.
func checkRecord(run *dedup.Run, r Request) error {
	switch record := cmp.Or(run.Record, new(wire.ProcessInfo)); {
	case record.LookFailed && (r.Only == nil || !run.SawDisk()):
		return &Refusal{Reason: "the changes of the run at " + run.ID + " were not all recorded: " + record.Unrecorded}
	case run.SawDisk():
		return nil
	case record.WatchesTree && record.Unrecorded == "":
		return errors.New("the run at " + run.ID + " shared its process with a later run, whose record has the changes of both; " + string(r.Direction) + " that run")
	}
	return errors.New("the run at " + run.ID + " has no record of the changes on disk, which cstream makes only when it starts the agent; " +
		"cstream diff prints the agent's own edits as a patch")
}
