package verdict

import (
	"context"
	"errors"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/filter"
)

// ErrNoOutput is the cause given when reading stops because the output was closed.
var ErrNoOutput = errors.New("the output was closed")

// A GateError is the cause given when a gate stops the child.
type GateError struct{ Message string }

func (e *GateError) Error() string { return e.Message }

// Stopped records why the input was cut off: a closed output, a gate or a signal. Any other cause
// counts as a timeout.
func (j *Judge) Stopped(cause error) {
	var signal *agent.SignalError
	switch {
	case j.counts[CutOff] > 0:
	case errors.Is(cause, ErrNoOutput):
		j.abandoned = true
	case errors.As(cause, new(*GateError)):
		j.failProcess(Because(GateStopped, ""))
	case errors.As(cause, &signal):
		j.failProcess(Because(CutOff, "").withStatus(Signal + int(signal.Signal)))
	default:
		j.failProcess(Reason{CutOff, TimedOut, cause.Error(), "the time ran out"})
	}
}

// CheckStopped records the signal or the timeout that stopped a check. The check's own message already
// gives the cause, so CheckStopped only sets the exit status.
func (j *Judge) CheckStopped(cause error) {
	if signal := new(agent.SignalError); errors.As(cause, &signal) {
		j.Add(Reason{Cause: CutOff, Status: Signal + int(signal.Signal)})
	} else if !errors.Is(cause, ErrNoOutput) {
		j.Add(Reason{Cause: CutOff, Status: TimedOut})
	}
}

// ChildEnded records the error from waiting for the child. It ignores an error about a failed or missing
// result, since Judge.Run has already reported that from the stream.
func (j *Judge) ChildEnded(err error) {
	var abort *decode.Abort
	var exit *agent.ExitError
	switch {
	case errors.As(err, &abort):
		j.Stopped(abort.Cause)
	case errors.As(err, &exit):
		message := "the " + j.Child + " " + exit.Error()
		r := Reason{ChildFailed, exit.Status, message, message}
		if exit.Signal != 0 {
			r.Cause = CutOff
		}
		j.failProcess(r)
	}
}

// QueryError reports an error of the -q query, or its call of halt or halt_error.
func (j *Judge) QueryError(err error) {
	var halt *filter.HaltError
	if errors.As(err, &halt) {
		j.Add(Because(Halted, "").withStatus(halt.Status))
		j.Stderr.print(j.Stderr.Mask(halt.Message))
		return
	}
	j.ConditionError("query", err)
}

// ConditionError reports an error of a jq expression. name says which expression, as in "--where".
func (j *Judge) ConditionError(name string, err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	if !j.queryErrors.Allows(MaxErrors) {
		return
	}
	failed := &filter.RunError{Err: err}
	errors.As(err, &failed)
	message := name + " failed: " + j.Stderr.Quote(failed.Err.Error())
	if failed.Line != 0 {
		message = j.At(failed.Source, failed.Line, message)
	}
	j.Report(QueryFailed, message)
}
