package decode

import (
	"errors"
	"fmt"
	"time"
)

// The causes that a LineError holds, besides a *wire.ForeignError, wire.ErrShape
// and those of package scan.
var (
	// ErrTooLong means that a line was skipped for being longer than MaxLine.
	ErrTooLong = errors.New("longer than the limit of 128 MiB")
	// ErrFragment means that a line is some of an event, without its beginning.
	ErrFragment = errors.New("JSON that has lost its beginning")
	// ErrBinary means that a line is not text in the encoding of the lines before it.
	ErrBinary = errors.New("binary data, or a change of encoding")
	// ErrNotUTF8 is a warning, given once an input. The line is still read,
	// with U+FFFD for each bad byte.
	ErrNotUTF8 = errors.New("not UTF-8")
)

// The causes that an InputError holds, besides those of the system.
var (
	ErrNoEvents    = errors.New("no events")
	ErrEmptyFolder = errors.New("the folder has no .ndjson or .jsonl files")
	ErrIdle        = errors.New("idle timeout")
)

// A LineError is a fault in one line. Unless its cause says otherwise, that
// line was damaged and is skipped, and reading goes on.
type LineError struct {
	Source string
	Line   int
	Err    error
}

func (e *LineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.Source, e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// An InputError ends one input. Reading goes on with the next.
type InputError struct {
	Source string
	Err    error
}

func (e *InputError) Error() string { return fmt.Sprintf("%s: %v", e.Source, e.Err) }
func (e *InputError) Unwrap() error { return e.Err }

// An Abort is what an input's Read returns in place of io.EOF, to say why its open
// runs will get no result.
type Abort struct {
	Reason string // it becomes the runs' error
	// Cause is set if the reading side cut the input off. A torn last line is then
	// no damage, no further input is read, and the Abort comes as an InputError.
	Cause error
}

func (a *Abort) Error() string { return a.Reason }
func (a *Abort) Unwrap() error { return a.Cause }

// Stopped returns the Abort of an input that was cut off for the given cause.
func Stopped(cause error) *Abort { return &Abort{Reason: "stopped: " + cause.Error(), Cause: cause} }

// IdleError returns ErrIdle with the time that has passed.
func IdleError(limit time.Duration) error { return fmt.Errorf("%w: no input for %v", ErrIdle, limit) }
