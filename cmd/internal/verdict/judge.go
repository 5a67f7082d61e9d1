package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/console"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
)

// Limits on how many messages of each kind are written. The rest are only counted.
const (
	maxBadRuns      = 3
	MaxWarnings     = 10  // for empty inputs, and for each kind of warning about runs
	MaxErrors       = 100 // for an input's damaged lines, for its error events, and for query errors
	maxNonJSONBytes = 64 << 10
	maxReasons      = 100 // for the Reasons of each Cause in a Verdict
)

// A Judge reports on stderr what goes wrong in one invocation of the command, and builds the
// Verdict.
type Judge struct {
	Stderr           *Stderr
	Lenient          bool // failed runs and damaged lines do not affect the exit status
	Verbatim         bool // the input is plain JSON, with no runs to judge
	SkipsOldWarnings bool // the agent's warnings are not shown if they come from a saved file

	// Child is "agent" or "command" if the input is a child's output. Agent is then
	// set if the child is an agent, and ChildStderr is where the child's stderr goes.
	Child       string
	Agent       *wire.Agent
	ChildStderr *ChildStderr

	verdict      Verdict
	counts       [GateTripped + 1]Quota
	outputErrors []error

	input       inputTally
	abandoned   bool // reading stopped because the output closed, so unfinished runs are not at fault
	skippedLine bool

	runShowsFailure bool     // the last run's record says how its process failed
	badRunMessages  []string // held back, since one summary replaces them if there are too many

	runs                                               int
	badRuns, failedSnapshots, emptyInputs, queryErrors Quota
}

// Add adds a Reason to the Verdict, without writing to stderr.
func (j *Judge) Add(r Reason) {
	if j.Lenient && (r.Cause == RunFailed || r.Cause == Incomplete) {
		r.Status = 0
	}
	if r.Message == "" && j.counts[r.Cause] > 0 || !j.counts[r.Cause].Allows(maxReasons) {
		return
	}
	r.Message = j.Stderr.Mask(r.Message)
	j.verdict.Reasons = append(j.verdict.Reasons, r)
}

// failProcess reports a timeout, a signal, a failed child or an input with no run. If the last
// run's record describes the failure, the run's own heading shows it, so the Reason gets no Brief.
func (j *Judge) failProcess(r Reason) {
	if j.runShowsFailure {
		r.Brief = ""
	}
	j.Add(r)
	if r.Message != "" {
		j.Stderr.Say(r.Message)
	}
}

// Report adds the default Reason of a cause to the Verdict, and writes the message to stderr.
func (j *Judge) Report(cause Cause, message string) {
	j.Add(Because(cause, message))
	j.Stderr.Say(message)
}

// Run judges a run that has ended, and that counts towards the exit status.
func (j *Judge) Run(run *dedup.Run) {
	j.runs++
	if record := run.Record; record != nil && record.LookFailed && !j.abandoned && j.failedSnapshots.Allows(MaxWarnings) {
		j.Stderr.Say(j.Unrecorded(run))
	}
	switch {
	case run.Status != dedup.RunSuccess || run.Input.IsRecording: // a live run's problems are reported as they arise
	case run.Record.Failure() != "":
		j.badRun(run, "succeeded, but its process "+j.Stderr.Quote(run.Record.Failure()))
	case run.Verdict().Problems != nil:
		j.badRun(run, "finished, but "+j.Stderr.Quote(run.Verdict().Problems[0]))
	}
	if run.Status == dedup.RunSuccess || j.abandoned {
		return
	}
	if run.Input.IsRecording && run.Events == 0 { // stderr has already said why the agent began no run
		j.Add(Reason{Cause: RunFailed, Status: Failed})
		return
	}
	verdict := "is unfinished: it ended without a result"
	switch {
	case run.Status == dedup.RunError:
		verdict = "failed: " + cmp.Or(j.Stderr.Quote(run.Error), "its result gives no reason")
	case run.Error != "" && run.ErrorFromLog && !run.Input.IsRecording: // otherwise the error has its own message
		verdict += ": " + j.Stderr.Quote(run.Error)
	}
	if len(run.Background) > 0 {
		verdict += "; still running in the background: " + j.Stderr.Quote(strings.Join(run.Background, "; "))
	}
	j.badRun(run, verdict)
}

func (j *Judge) badRun(run *dedup.Run, verdict string) {
	reason := Reason{Cause: RunFailed, Status: Failed}
	if j.counts[RunFailed] < MaxWarnings {
		reason.Message = j.OfRun(run, verdict)
	}
	j.Add(reason)
	if !j.Lenient && j.badRuns.Allows(maxBadRuns) {
		j.badRunMessages = append(j.badRunMessages, j.OfRun(run, verdict))
	}
	if !run.Input.IsRegularFile { // on a pipe, report at once, since the next run may take a long time
		j.sayBadRuns()
	}
}

func (j *Judge) sayBadRuns() {
	for _, message := range j.badRunMessages {
		j.Stderr.Say(message)
	}
	j.badRunMessages = nil
}

// Unrecorded returns the warning for a run whose list of changed files may be incomplete.
func (j *Judge) Unrecorded(run *dedup.Run) string {
	what := "ran commands whose changes were not recorded: "
	switch {
	case run.Record != nil && run.Record.LookFailed:
		what = "may have made changes that were not recorded: "
	case run.Commands == 0 && run.UnlistedCalls > 0:
		what = "had a subagent whose changes were not recorded: "
	case run.Commands == 0:
		what = "called an unknown tool, whose changes were not recorded: "
	}
	return j.OfRun(run, what+j.Stderr.Quote(run.Unrecorded()))
}

// OfRun returns a message about a run: "FILE:LINE: the run of session ID", and then the predicate.
func (j *Judge) OfRun(run *dedup.Run, predicate string) string {
	name := "the run "
	if run.SessionID != "" {
		name += "of session " + j.Stderr.Quote(run.SessionID) + " "
	}
	return j.At(run.Input.Name, run.Line, name+predicate)
}

// At returns a message about a line of an input.
func (j *Judge) At(input string, line int, message string) string {
	return fmt.Sprintf("%s:%d: %s", j.name(input), line, message)
}

// name returns what messages call an input.
func (j *Judge) name(input string) string {
	if j.Child == "" && input == "-" {
		return "stdin"
	}
	return cmp.Or(j.Child, input)
}

// OutputError reports a failure to write. It ignores a closed pipe, and an error that it has
// already reported.
func (j *Judge) OutputError(err error) {
	if !console.IsClosedPipe(err) && !slices.Contains(j.outputErrors, err) {
		j.outputErrors = append(j.outputErrors, err)
		j.Report(Unusable, err.Error())
	}
}

// TakeProblems returns the messages of the gates, the schema and the checks, to be stored in a run's
// record. It clears the Brief of their Reasons, since the run's own heading will show the problems.
func (j *Judge) TakeProblems() (problems []string) {
	for i := range j.verdict.Reasons {
		if r := &j.verdict.Reasons[i]; r.Cause == GateTripped && r.Message != "" {
			problems, r.Brief = append(problems, r.Message), ""
		}
	}
	return problems
}

// SkippedLine reports whether any line was damaged.
func (j *Judge) SkippedLine() bool { return j.skippedLine }

// Conclude writes the messages that were held back, and says how many other messages were omitted.
func (j *Judge) Conclude() {
	s := j.Stderr
	if j.badRuns > maxBadRuns {
		s.Say(fmt.Sprintf("%d of %d runs failed or are unfinished; cstream runs lists them, and --fail-on none ignores them", j.badRuns, j.runs))
	} else {
		j.sayBadRuns()
	}
	s.SayCount("found no run in ", j.emptyInputs.Over(MaxWarnings), "more input", "")
	s.SayCount("the query failed on ", j.queryErrors.Over(MaxErrors), "more value", "")
}

// SoFar returns the Verdict as it is now, without flushing the output.
func (j *Judge) SoFar() Verdict { return j.verdict }

// Verdict flushes the output and returns the Verdict, which then also says whether the output was
// closed.
func (j *Judge) Verdict() Verdict {
	if j.Stderr.checkOutput() {
		j.Add(Because(OutputClosed, ""))
	}
	return j.verdict
}
