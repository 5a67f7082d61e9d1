package wire

import (
	"encoding/json"
	"fmt"
)

// A Maybe is a value that may be unknown.
type Maybe[T comparable] struct {
	Value T
	Known bool
}

// Known returns a value that is known.
func Known[T comparable](value T) Maybe[T] { return Maybe[T]{value, true} }

// Get returns the value, and whether it is known.
func (m Maybe[T]) Get() (T, bool) { return m.Value, m.Known }

// Or returns m if it is known, and otherwise other.
func (m Maybe[T]) Or(other Maybe[T]) Maybe[T] {
	if m.Known {
		return m
	}
	return other
}

// String returns the value as package fmt prints it, or "unknown".
func (m Maybe[T]) String() string {
	if !m.Known {
		return "unknown"
	}
	return fmt.Sprint(m.Value)
}

// MarshalJSON returns the value, or null.
func (m Maybe[T]) MarshalJSON() ([]byte, error) {
	if !m.Known {
		return []byte("null"), nil
	}
	return json.Marshal(m.Value)
}
