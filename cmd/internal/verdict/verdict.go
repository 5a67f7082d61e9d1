// Package verdict words what goes wrong, and sums it up in one value. A Judge sees the
// same events under any view, so its Verdict is the same under all.
package verdict

import (
	"cmp"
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

// The causes. Of several, the first in this list gives the exit status.
const (
	CutOff       Cause = iota // by a signal or a timeout
	OutputClosed              // its reader has gone
	Unusable                  // something could not be read or written, or is another tool's
	GateStopped               // a gate stopped the child
	ChildFailed
	Halted // the query called halt_error
	RunFailed
	Incomplete // a line was damaged, or the output lacks something
	QueryFailed
	GateTripped // or -e met a false output
)

// A Reason is one thing that went wrong.
type Reason struct {
	Cause   Cause
	Status  int    // 0 if the user lets it pass
	Message string // as stderr gave it; empty if it gave none
	Brief   string // a few words for a heading; empty if a run tells of it
}

// A Verdict is all that went wrong, in the order it was found. A flood of one Cause
// has a Reason for each of its first few, and one that counts the rest.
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

// Trouble says what went wrong beside the runs' own failures, which they tell themselves:
// the worst in a few words, as in "the time ran out", and then all messages.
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

// causes has the usual Status and Brief of each Cause.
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

// Because returns the usual Reason of a cause. The message may be empty.
func Because(cause Cause, message string) Reason {
	return Reason{cause, causes[cause].Status, message, causes[cause].Brief}
}

func (r Reason) withStatus(status int) Reason {
	r.Status = status
	return r
}

// Failures words each reason for a status other than 0.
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
