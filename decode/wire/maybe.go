package wire

// A Maybe is a value that may be unknown.
type Maybe[T comparable] struct {
	Value T
	Known bool
}

// Known returns a value that is known.
func Known[T comparable](value T) Maybe[T] { return Maybe[T]{value, true} }

// Or returns m if it is known, and otherwise other.
func (m Maybe[T]) Or(other Maybe[T]) Maybe[T] {
	if m.Known {
		return m
	}
	return other
}
