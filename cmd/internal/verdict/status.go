package verdict

import "syscall"

// The exit statuses. docs/command.md says when each is given.
const (
	Failed    = 1
	Usage     = 2
	Gate      = 3
	Damaged   = 4
	Query     = 5
	TimedOut  = 124
	CannotRun = 126
	NotFound  = 127
	Signal    = 128 // plus its number
)

// findings are all that bears on the exit status.
type findings struct {
	cutOff      int  // the status of a signal or timeout
	unusable    bool // something could not be read or written, or is another tool's
	gateStopped bool // a gate stopped the child
	childStatus int
	haltStatus  int

	failed, damaged bool // what the input holds
	queryFailed     bool
	tripped         bool // a gate, or -e
}

// status returns the one status that wins over the others.
func (v *Verdict) status() int {
	switch {
	case v.cutOff != 0:
		return v.cutOff
	case v.Stderr.outputClosed:
		return Signal + int(syscall.SIGPIPE)
	case v.unusable:
		return Usage
	case v.gateStopped:
		return Gate
	case v.childStatus != 0:
		return v.childStatus
	case v.haltStatus != 0:
		return v.haltStatus
	case v.failed && !v.Lenient:
		return Failed
	case v.damaged && !v.Lenient:
		return Damaged
	case v.queryFailed:
		return Query
	case v.tripped:
		return Gate
	}
	return 0
}
