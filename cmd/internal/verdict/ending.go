package verdict

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/filter"
)

// ErrNoOutput is the cause of a stop for want of anyone to read for.
var ErrNoOutput = errors.New("the output was closed")

// A TimeoutError is the cause of a stop by --timeout.
type TimeoutError struct{ Limit time.Duration }

func (e *TimeoutError) Error() string { return fmt.Sprintf("timeout: not done after %v", e.Limit) }

// A GateError is the cause of a stop by a gate.
type GateError struct{ Message string }

func (e *GateError) Error() string { return e.Message }

// Stopped takes the cause for which the input was cut off.
func (v *Verdict) Stopped(cause error) {
	var signal *agent.SignalError
	switch {
	case v.cutOff != 0:
	case errors.Is(cause, ErrNoOutput):
		v.abandoned = true
	case errors.As(cause, new(*GateError)):
		v.gateStopped = true
	case errors.As(cause, &signal):
		v.cutOff = Signal + int(signal.Signal)
	default:
		v.cutOff = TimedOut
		v.Stderr.Say(cause.Error())
	}
}

// ChildEnded takes the error of the child's Wait. What it says of runs has been
// judged from the stream.
func (v *Verdict) ChildEnded(err error) {
	var abort *decode.Abort
	var exit *agent.ExitError
	switch {
	case errors.As(err, &abort):
		v.Stopped(abort.Cause)
	case errors.As(err, &exit) && exit.Signal != 0:
		v.cutOff = exit.Status
		v.Stderr.Say("the " + v.Child + " " + exit.Error())
	case errors.As(err, &exit):
		v.childStatus = exit.Status
		v.Stderr.Say("the " + v.Child + " " + exit.Error())
	}
}

// QueryError takes an error of the query.
func (v *Verdict) QueryError(err error) {
	var halt *filter.HaltError
	if errors.As(err, &halt) {
		v.haltStatus = halt.Status
		v.Stderr.print(v.Stderr.Mask(halt.Message))
		return
	}
	v.ConditionError("query", err)
}

// ConditionError takes an error of the jq expression with the given name.
func (v *Verdict) ConditionError(name string, err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	v.queryFailed = true
	if !v.queryErrors.allows(maxFaults) {
		return
	}
	failed := &filter.RunError{Err: err}
	errors.As(err, &failed)
	message := name + " failed: " + v.Stderr.Quote(failed.Err.Error())
	if failed.Line == 0 {
		v.Stderr.Say(message)
		return
	}
	v.SayAt(failed.Source, failed.Line, message)
}
