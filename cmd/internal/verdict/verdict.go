// Package verdict writes the messages about what goes wrong, and sums them up in one Verdict, which
// gives the exit status. A Judge sees the same events under every view, so the Verdict does not
// depend on the view.
package verdict

import (
	"cmp"
	"slices"
	"strconv"
	"syscall"
)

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

// A Cause is a kind of thing that can go wrong.
type Cause int

// The causes, in order of priority. If several apply, the first in this list gives the exit status.
const (
	CutOff       Cause = iota // by a signal or a timeout
	OutputClosed              // the reader of stdout closed the pipe
	Unusable                  // a file could not be read or written, or is in another tool's format
	GateStopped               // a gate stopped the child
	ChildFailed
	Halted // the query called halt or halt_error
	RunFailed
	Incomplete // a line was damaged, or the output lacks something
	QueryFailed
	GateTripped // a gate tripped, a schema or a check failed, or -e got no true last output
)

// A Reason is one thing that went wrong.
type Reason struct {
	Cause   Cause
	Status  int    // the exit status; 0 if the user chose to allow this
	Message string // the message on stderr; empty if there was none
	Brief   string // a few words for a heading; empty if a run's own heading shows the failure
}

// A Verdict lists everything that went wrong, in the order in which it was found. It has at most
// maxReasons of each Cause.
type Verdict struct{ Reasons []Reason }

// Status returns the exit status.
func (v Verdict) Status() int {
	var worst Reason
	for _, r := range v.Reasons {
		if r.Status != 0 && (worst.Status == 0 || r.Cause < worst.Cause) {
			worst = r
		}
	}
	return worst.Status
}

// Trouble describes the problems that no run's own heading shows, which are the Reasons that have a
// Brief. It returns the Brief of the Reason with the highest priority, such as "the time ran out", and
// the messages of all those Reasons.
func (v Verdict) Trouble() (worst string, messages []string) {
	cause := GateTripped + 1
	for _, r := range v.Reasons {
		if r.Brief != "" && r.Cause < cause {
			worst, cause = r.Brief, r.Cause
		}
		if r.Brief != "" && r.Message != "" {
			messages = append(messages, r.Message)
		}
	}
	return worst, messages
}

// SpoilsWork reports whether something went wrong with the run itself, rather than with reading or
// showing it.
func (v Verdict) SpoilsWork() bool {
	return slices.ContainsFunc(v.Reasons, func(r Reason) bool {
		return slices.Contains([]Cause{CutOff, GateStopped, ChildFailed, RunFailed, GateTripped}, r.Cause)
	})
}

// causes holds the default Status and Brief of each Cause.
var causes = [...]Reason{
	CutOff:       {Status: TimedOut, Brief: "the run was interrupted"},
	OutputClosed: {Status: Signal + int(syscall.SIGPIPE)},
	Unusable:     {Status: Usage, Brief: "a file could not be read or written"},
	GateStopped:  {Status: Gate, Brief: "a gate stopped the run"},
	Halted:       {Brief: "the query halted"},
	RunFailed:    {Status: Failed, Brief: "no run was found"},
	Incomplete:   {Status: Damaged, Brief: "the log is damaged or incomplete"},
	QueryFailed:  {Status: Query, Brief: "a query failed"},
	GateTripped:  {Status: Gate, Brief: "failed a gate"},
}

// Because returns the default Reason of a cause. The message may be empty.
func Because(cause Cause, message string) Reason {
	return Reason{cause, causes[cause].Status, message, causes[cause].Brief}
}

func (r Reason) withStatus(status int) Reason {
	r.Status = status
	return r
}

// Failures returns the messages of the Reasons with a nonzero status. It returns at least one
// message if the exit status is not 0.
func (v Verdict) Failures() (messages []string) {
	for _, r := range v.Reasons {
		if r.Status != 0 && (r.Message != "" || r.Cause == CutOff) {
			messages = append(messages, cmp.Or(r.Message, causes[CutOff].Brief))
		}
	}
	if status := v.Status(); messages == nil && status != 0 {
		return []string{"the exit status is " + strconv.Itoa(status)}
	}
	return messages
}
