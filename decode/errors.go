package decode

import (
	"errors"
	"fmt"
)

// The causes that a LineError holds, besides those of package scan.
var (
	// ErrTooLong means that a line was skipped for being longer than MaxLine.
	ErrTooLong = errors.New("longer than the limit of 128 MiB")
	// ErrNotUTF8 is a warning, given once an input. The line is still read,
	// with U+FFFD for each bad byte.
	ErrNotUTF8 = errors.New("not UTF-8")
	// ErrClaudeCode means that the rest of the input is skipped. Read as
	// Cursor's, this look-alike would show no tools and no tokens.
	ErrClaudeCode = errors.New("this is Claude Code's stream, not Cursor's")
)

// ErrNoEvents is the cause of an InputError for an input without one event.
var ErrNoEvents = errors.New("no events")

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
