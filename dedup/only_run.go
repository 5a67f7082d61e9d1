package dedup

import (
	"errors"
	"fmt"

	"github.com/cstream/cstream/decode"
)

// onlyRun tracks the run that Input.OnlyRun selects. The input's other runs are still read, since
// the selected run's share of a running total of tokens depends on them.
type onlyRun struct{ isOpen, wasFound bool }

// filterOnlyRun reports whether to yield an event of an input that has OnlyRun set. At the end of
// the input it yields an error if the run was not found.
func (s *stream) filterOnlyRun(ev *Event) bool {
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

// isWanted reports whether to yield an error. A damaged line outside the selected run is not
// reported.
func (s *stream) isWanted(err error) bool {
	var line *decode.LineError
	return !errors.As(err, &line) || s.input == nil || s.input.OnlyRun == 0 || line.Source != s.input.Name || s.only.isOpen
}
