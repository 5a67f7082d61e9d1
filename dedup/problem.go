package dedup

import (
	"cmp"
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
)

// This file says what went wrong with a run, beyond the Status that the agent gave it.

const missingVerdict = "the log ends before the verdict of the gates and checks"

// Verdict returns the result of judging the run by its gates, schema and checks. It is zero if the run
// was not judged. If the log promises a verdict but lacks it, the returned Verdict reports that as its
// only problem.
func (r *Run) Verdict() wire.Verdict {
	switch {
	case r.Record == nil || !r.Record.VerdictFollows:
		return wire.Verdict{}
	case r.Record.Verdict == nil:
		return wire.Verdict{Problems: []string{missingVerdict}}
	}
	return *r.Record.Verdict
}

// Flaw describes a problem that the run's Status does not show, such as "its process exited with
// status 7" or "failed a check". It returns "" if there is none.
func (r *Run) Flaw() string {
	switch failure, verdict := r.Record.Failure(), r.Verdict(); {
	case failure != "":
		return "its process " + failure
	case verdict.FailedCheck() != nil:
		return "failed a check"
	case verdict.Problems != nil && r.Record.Verdict == nil:
		return "its verdict is missing"
	case verdict.Problems != nil:
		return "failed a gate"
	case r.DamagedLines > 0:
		return "its log is damaged"
	}
	return ""
}

// Problem returns the first thing that went wrong with a run that has ended, in one line. It
// returns "" if nothing did.
func (r *Run) Problem() string {
	problem := r.Flaw()
	switch problems := r.Verdict().Problems; {
	case r.Status == RunError:
		problem = cmp.Or(r.Error, "the agent reports a failure")
	case r.Status != RunSuccess:
		problem = cmp.Or(r.Error, "it ended without a result")
	case problems != nil && r.Record.Failure() == "":
		problem = problems[0]
	}
	const most = 500 // bytes
	return display.Short(strings.Join(strings.Fields(problem), " "), most)
}
