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

// How much of each kind of message is written. The rest is counted.
const (
	maxBadRuns  = 3
	MaxVerdicts = 10  // empty inputs and each kind of warning about runs
	MaxFaults   = 100 // an input's damaged lines and error events, and query errors
	maxProse    = 64 << 10
	maxReasons  = 100 // of each Cause, in a Verdict
)

// A Judge says on stderr what goes wrong in one use of the command, and keeps the Verdict.
type Judge struct {
	Stderr   *Stderr
	Lenient  bool // bad runs and damaged lines do not bear on the status
	Verbatim bool // there are no runs to judge

	// Child is "agent" or "command" if the input is a child's output. Agent is then
	// set if the child is an agent, and ChildStderr is where the child's stderr goes.
	Child       string
	Agent       *wire.Agent
	ChildStderr *ChildStderr

	verdict      Verdict
	counts       [GateTripped + 1]Quota
	outputErrors []error

	input       inputTally
	abandoned   bool // reading stopped for want of an output, which is no fault of a run
	skippedLine bool

	runTellsOfProcess bool     // the last run's record says how its process failed
	badRunMessages    []string // the first few, until it is known whether more follow

	runs                                           int
	badRuns, failedLooks, emptyInputs, queryErrors Quota
}

// Add adds a Reason to the Verdict, and says nothing.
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

// failProcess reports a timeout, a signal or a failed child. A run whose record tells of that
// failure words it in its own heading, so the Reason then has no Brief.
func (j *Judge) failProcess(r Reason) {
	if j.runTellsOfProcess {
		r.Brief = ""
	}
	if j.Add(r); r.Message != "" {
		j.Stderr.Say(r.Message)
	}
}

// Report adds the usual Reason of a cause to the Verdict, and says the message on stderr.
func (j *Judge) Report(cause Cause, message string) {
	j.Add(Because(cause, message))
	j.Stderr.Say(message)
}

// Run judges a run that has ended, and that counts towards the exit status.
func (j *Judge) Run(run *dedup.Run) {
	j.runs++
	if record := run.Record; record != nil && record.LookFailed && !j.abandoned && j.failedLooks.Allows(MaxVerdicts) {
		j.Stderr.Say(j.Unrecorded(run))
	}
	if failure := run.Record.Failure(); failure != "" && run.Status == dedup.RunSuccess && !run.Input.IsRecording {
		j.badRun(run, "succeeded, but its process "+j.Stderr.Quote(failure)) // live, ChildEnded says so
	}
	if run.Status == dedup.RunSuccess || j.abandoned {
		return
	}
	if run.Input.IsRecording && run.Events == 0 { // why the agent began no run has been said
		j.Add(Reason{Cause: RunFailed, Status: Failed})
		return
	}
	verdict := "is unfinished: it ended without a result"
	switch {
	case run.Status == dedup.RunError:
		verdict = "failed: " + cmp.Or(j.Stderr.Quote(run.Error), "its result gives no reason")
	case run.Error != "" && run.ErrorFromLog && !run.Input.IsRecording: // otherwise that is said apart
		verdict += ": " + j.Stderr.Quote(run.Error)
	}
	if len(run.Background) > 0 {
		verdict += "; it left in the background: " + j.Stderr.Quote(strings.Join(run.Background, "; "))
	}
	j.badRun(run, verdict)
}

func (j *Judge) badRun(run *dedup.Run, verdict string) {
	reason := Reason{Cause: RunFailed, Status: Failed}
	if j.counts[RunFailed] < MaxVerdicts {
		reason.Message = j.OfRun(run, verdict)
	}
	if j.Add(reason); !j.Lenient && j.badRuns.Allows(maxBadRuns) {
		j.badRunMessages = append(j.badRunMessages, j.OfRun(run, verdict))
	}
	if !run.Input.IsRegularFile { // the next run may be long in coming
		j.sayBadRuns()
	}
}

func (j *Judge) sayBadRuns() {
	for _, message := range j.badRunMessages {
		j.Stderr.Say(message)
	}
	j.badRunMessages = nil
}

// Unrecorded returns the message about a run whose list of changes may lack some.
func (j *Judge) Unrecorded(run *dedup.Run) string {
	what := "ran commands whose changes were not recorded: "
	if run.Record != nil && run.Record.LookFailed {
		what = "may have made changes that were not recorded: "
	}
	return j.OfRun(run, what+j.Stderr.Quote(run.Unrecorded()))
}

// OfRun returns a message that starts with a run's place and name.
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

// OutputError takes a failure to write, as often as it shows.
func (j *Judge) OutputError(err error) {
	if !console.IsClosedPipe(err) && !slices.Contains(j.outputErrors, err) {
		j.outputErrors = append(j.outputErrors, err)
		j.Report(Unusable, err.Error())
	}
}

// SkippedLine reports whether any line was damaged.
func (j *Judge) SkippedLine() bool { return j.skippedLine }

// Conclude counts on stderr what it has not said, and returns the Verdict.
func (j *Judge) Conclude() Verdict {
	s := j.Stderr
	if j.badRuns > maxBadRuns {
		s.Say(fmt.Sprintf("%d of %d runs failed or are unfinished; cstream runs lists them all", j.badRuns, j.runs))
	} else {
		j.sayBadRuns()
	}
	s.SayCount("found no run in ", j.emptyInputs.Over(MaxVerdicts), "more input", "")
	s.SayCount("the query failed on ", j.queryErrors.Over(MaxFaults), "more value", "")
	return j.Verdict()
}

// SoFar returns what is known to have gone wrong.
func (j *Judge) SoFar() Verdict { return j.verdict }

// Verdict is SoFar, once the output has been flushed.
func (j *Judge) Verdict() Verdict {
	if j.Stderr.checkOutput() {
		j.Add(Because(OutputClosed, ""))
	}
	return j.verdict
}
