package wire

import "errors"

// ErrShape means that a line has a known type, but not the fields that go with it.
var ErrShape = errors.New("an event of a known type, but in a shape that cstream does not know")

// A ForeignError means that an input is skipped, up to the next init of one of our
// agents. It is a stream that only looks like theirs, and would get a wrong verdict.
type ForeignError struct{ What string }

func (e *ForeignError) Error() string { return "this is " + e.What + ", which cstream does not read" }
