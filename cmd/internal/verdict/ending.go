package verdict

import (
	"context"
	"errors"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/filter"
)

// ErrNoOutput is the cause of a stop for want of anyone to read for.
var ErrNoOutput = errors.New("the output was closed")

// A GateError is the cause of a stop by a gate.
type GateError struct{ Message string }

func (e *GateError) Error() string { return e.Message }

// Stopped takes the cause for which the input was cut off. Any but a closed output,
// a gate or a signal is a timeout.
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

// ChildEnded takes the error of the child's Wait. What it says of runs has been
// judged from the stream.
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

// QueryError takes an error of the query.
func (j *Judge) QueryError(err error) {
	var halt *filter.HaltError
	if errors.As(err, &halt) {
		j.Add(Because(Halted, "").withStatus(halt.Status))
		j.Stderr.print(j.Stderr.Mask(halt.Message))
		return
	}
	j.ConditionError("query", err)
}

// ConditionError takes an error of the jq expression with the given name.
func (j *Judge) ConditionError(name string, err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	if !j.queryErrors.Allows(MaxFaults) {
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
