package wire

import "time"

// A Verdict is the result of judging a run by its gates (conditions such as --fail-if), the schema for
// its answer, and its checks.
type Verdict struct {
	Problems []string // one line each; empty if the run passed
	Checks   []Check  // the checks that were started, in order; only the last can have failed
}

// A Check is a command that was run to test a run's work.
type Check struct {
	Command  string
	Failure  string // as in "exited with status 1"; empty if the check passed
	Duration time.Duration
	Output   string // the end of stdout and stderr, if the check failed
}

// FailedCheck returns the check that failed, or nil.
func (v Verdict) FailedCheck() *Check {
	if last := len(v.Checks) - 1; last >= 0 && v.Checks[last].Failure != "" {
		return &v.Checks[last]
	}
	return nil
}
