package dedup

import (
	"errors"
	"fmt"

	"github.com/cstream/cstream/decode"
)

// onlyRun follows the one run that is wanted of an input. The others are still read, since
// its share of a running total depends on them.
type onlyRun struct{ isOpen, wasFound bool }

// narrow reports whether an event is to be passed on.
func (s *stream) narrow(ev *Event) bool {
	switch {
	case ev.Kind == InputEnded:
		if !s.only.wasFound && !s.stopped {
			s.stopped = !s.yield(nil, &decode.InputError{Source: ev.Input.Name, Err: fmt.Errorf("no run begins on line %d", ev.Input.OnlyRun)})
		}
		s.only = onlyRun{}
		return true
	case ev.Run == nil:
		return s.only.isOpen
	case ev.Run.Line != ev.Input.OnlyRun:
		return false
	}
	s.only = onlyRun{isOpen: ev.Run.Status == "", wasFound: true}
	ev.OpenRuns = min(1, ev.OpenRuns)
	return true
}

// isWanted is false for a damaged line outside that run.
func (s *stream) isWanted(err error) bool {
	var line *decode.LineError
	return !errors.As(err, &line) || s.input == nil || s.input.OnlyRun == 0 || line.Source != s.input.Name || s.only.isOpen
}
