package cli

import (
	"fmt"
	"syscall"
)

// The exit statuses. docs/command.md says when each is given.
const (
	statusFailed    = 1
	statusUsage     = 2
	statusGate      = 3
	statusDamaged   = 4
	statusQuery     = 5
	statusIdle      = 124
	statusCannotRun = 126
	statusNotFound  = 127
	statusSignal    = 128 // plus its number
)

// An exitError ends the command with a status, and with a message if it has err.
type exitError struct {
	status int
	err    error
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d: %v", e.status, e.err) }

// findings are all that bears on the exit status.
type findings struct {
	cutOff      int // the status of a signal or timeout
	closedPipe  bool
	troubled    bool // something could not be read or written, or is another tool's
	childStatus int
	haltStatus  int

	failed, damaged    bool // what the input holds
	queryFailed, falsy bool
	deniedCalls        int
	failedCalls        int
}

// status returns the one status that wins over the others.
func (f *findings) status(failOn *choice) int {
	judgesInput := !failOn.has("none")
	switch {
	case f.cutOff != 0:
		return f.cutOff
	case f.closedPipe:
		return statusSignal + int(syscall.SIGPIPE)
	case f.troubled:
		return statusUsage
	case f.childStatus != 0:
		return f.childStatus
	case f.haltStatus != 0:
		return f.haltStatus
	case f.failed && judgesInput:
		return statusFailed
	case f.damaged && judgesInput:
		return statusDamaged
	case f.queryFailed:
		return statusQuery
	case f.falsy, f.deniedCalls > 0 && failOn.has("denied"), f.failedCalls > 0 && failOn.has("failed"):
		return statusGate
	}
	return 0
}
