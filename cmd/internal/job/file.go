// Package job writes what a CI job needs beside the view: files, and GitHub's outputs.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cstream/cstream/cmd/internal/outfile"
	"github.com/cstream/cstream/cmd/internal/verdict"
)

// A File is opened before the run, so that a bad name costs none, and is written after it.
type File struct {
	Info    fs.FileInfo
	label   string // the flag or variable, and the name
	file    *os.File
	place   outfile.Place
	appends bool
	written bool
}

// Open creates a file if need be, and leaves its content until Empty.
func Open(flag, name string, appends bool) (*File, error) {
	f := &File{label: flag + " " + name, appends: appends}
	return f, f.open(name, 0)
}

func (f *File) open(name string, mode int) (err error) {
	if f.appends {
		mode |= os.O_APPEND
	}
	if f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|mode, 0o666); err == nil {
		f.Info, err = f.file.Stat()
		f.place = outfile.PlaceOf(f.file)
	}
	return f.worded(err)
}

// ErrClash is the error of Refuse.
var ErrClash = errors.New("the file is also an input, or another output")

// Refuse returns an error if the file is one of the others, which writing would destroy.
func (f *File) Refuse(others ...fs.FileInfo) error {
	for _, other := range others {
		if f.Info.Mode().IsRegular() && os.SameFile(f.Info, other) {
			return fmt.Errorf("%s: %w", f.label, ErrClash)
		}
	}
	return nil
}

// Empty drops what an earlier job left.
func (f *File) Empty() error {
	if f.appends || !f.Info.Mode().IsRegular() {
		return nil
	}
	return f.worded(f.file.Truncate(0))
}

// restore makes the file anew if the run has removed or replaced it, as git clean does.
func (f *File) restore() error {
	name, err := f.place.Reclaim(f.Info)
	if name == "" || err != nil {
		return f.worded(err)
	}
	_, _ = f.file.Close(), os.Remove(name) // open says if that was not enough
	return f.open(name, os.O_EXCL)
}

func (f *File) Write(p []byte) (int, error) {
	if !f.written {
		f.written = true
		if err := cmp.Or(f.restore(), f.Empty()); err != nil {
			return 0, err
		}
	}
	n, err := f.file.Write(p)
	return n, f.worded(err)
}

// Close leaves the file in place even if nothing was written.
func (f *File) Close() error {
	_, err := f.Write(nil)
	return cmp.Or(err, f.worded(f.file.Close()))
}

func (f *File) worded(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.label, verdict.WithoutPath(err))
}
