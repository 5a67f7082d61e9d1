// Package job writes what a CI job needs in addition to the view: the files of --patch and
// --report, and GitHub's outputs.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cstream/cstream/cmd/internal/outfile"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/internal/filetype"
)

// A File is an output file of a job. It is written after the run, but opened before the run, so that a
// bad file name is reported before any money is spent.
type File struct {
	Info    fs.FileInfo
	label   string // for messages: the flag or variable, and the file's name
	file    *os.File
	place   outfile.Place
	appends bool
	written bool
}

// Open opens a file, and creates it if necessary. Unless appends is set, Truncate or the first Write
// removes the existing content. flag is the flag or variable that named the file, for use in messages.
func Open(flag, name string, appends bool) (*File, error) {
	f := &File{label: flag + " " + name, appends: appends}
	return f, f.open(name, 0)
}

func (f *File) open(name string, mode int) (err error) {
	if f.appends {
		mode |= os.O_APPEND
	}
	if f.file, err = outfile.Open(name, os.O_WRONLY|os.O_CREATE|mode, 0o666); err == nil {
		f.Info, err = f.file.Stat()
		f.place = outfile.PlaceOf(f.file)
	}
	return f.wrapError(err)
}

// ErrClash is the error that CheckDistinct wraps.
var ErrClash = errors.New("the file is also an input, or another output")

// CheckDistinct returns an error that wraps ErrClash if f is a regular file and is the same file as any
// of others. Writing to f would destroy that file.
func (f *File) CheckDistinct(others ...fs.FileInfo) error {
	for _, other := range others {
		if filetype.IsRegular(f.Info) && os.SameFile(f.Info, other) {
			return fmt.Errorf("%s: %w", f.label, ErrClash)
		}
	}
	return nil
}

// Truncate removes what an earlier job left in the file, unless the file was opened for appending.
func (f *File) Truncate() error {
	if f.appends || !filetype.IsRegular(f.Info) {
		return nil
	}
	return f.wrapError(f.file.Truncate(0))
}

// restore creates the file again if the run has removed or replaced it, as git clean does.
func (f *File) restore() error {
	if outfile.IsBeingDeleted(f.file) {
		_ = f.file.Close() // this frees the name
	}
	name, err := f.place.Reclaim(f.Info)
	if name == "" || err != nil {
		return f.wrapError(err)
	}
	_, _ = f.file.Close(), os.Remove(name) // if either failure matters, the open below fails too
	return f.open(name, os.O_EXCL)
}

func (f *File) Write(p []byte) (int, error) {
	if !f.written {
		f.written = true
		if err := cmp.Or(f.restore(), f.Truncate()); err != nil {
			return 0, err
		}
	}
	n, err := f.file.Write(p)
	return n, f.wrapError(err)
}

// Close closes the file. Even if nothing was written, it first restores a file that the run
// removed.
func (f *File) Close() error {
	_, err := f.Write(nil)
	return cmp.Or(err, f.wrapError(cmp.Or(f.file.Close(), f.place.Confirm())))
}

func (f *File) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.label, verdict.WithoutPath(err))
}
