package decode

import (
	"errors"
	"fmt"
	"time"
)

// Errors that a LineError can wrap. It can also wrap a *wire.ForeignError, wire.ErrShape or an
// error of package scan.
var (
	// ErrTooLong means that a line was skipped for being longer than MaxLine.
	ErrTooLong = errors.New("longer than the limit of 128 MiB")
	// ErrFragment means that a line holds part of an event, without the event's beginning.
	ErrFragment = errors.New("JSON whose beginning is missing")
	// ErrBinary means that a line is not text in the encoding of the lines before it.
	ErrBinary = errors.New("binary data, or a change of encoding")
	// ErrNotUTF8 is a warning, given at most once for each input. The line is still read, with
	// U+FFFD for each bad byte.
	ErrNotUTF8 = errors.New("not UTF-8")
)

// Errors that an InputError can wrap, besides errors from opening and reading the input.
var (
	ErrNoEvents    = errors.New("no events")
	ErrEmptyFolder = errors.New("the folder has no .ndjson or .jsonl files")
	ErrIdle        = errors.New("idle timeout")
)

// A LineError is a problem with one line. Unless the wrapped error's documentation says
// otherwise, the line was damaged and is skipped, and reading goes on.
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

// An Abort is an error that an input's Read can return in place of io.EOF, to say why the runs
// that are still open will get no result.
type Abort struct {
	Reason string // becomes the Error of each open run
	// Cause is set if the reader, not the writer, stopped the input, as after a timeout. A truncated
	// last line is then not reported as damage, and no later input is read. The Abort is yielded
	// inside an InputError.
	Cause error
}

func (a *Abort) Error() string { return a.Reason }
func (a *Abort) Unwrap() error { return a.Cause }

// Stopped returns the Abort of an input that was cut off for the given cause.
func Stopped(cause error) *Abort { return &Abort{Reason: "stopped: " + cause.Error(), Cause: cause} }

// IdleError returns an error that wraps ErrIdle and says how long no input came.
func IdleError(limit time.Duration) error { return fmt.Errorf("%w: no input for %v", ErrIdle, limit) }
