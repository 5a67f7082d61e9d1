package wire

import "errors"

// ErrShape means that a line has a known type, but not the fields that go with it.
var ErrShape = errors.New("an event of a known type, but in a shape that cstream does not know")

// A ForeignError means that the input is in an unsupported format that resembles a supported agent's stream.
// Reading it could give a wrong verdict, so the input is skipped up to the next Init of a supported agent.
type ForeignError struct{ What string }

func (e *ForeignError) Error() string { return "this is " + e.What + ", which cstream does not read" }
