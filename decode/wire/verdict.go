package wire

import "time"

// A Verdict is what the gates, the schema and the checks said of a run.
type Verdict struct {
	Problems []string // one line each; empty if the run passed
	Checks   []Check  // those that were started, in order; only the last can have failed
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
