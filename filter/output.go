package filter

import "github.com/itchyny/gojq"

// An Output is one result of a query. It is valid only until the next iteration of the loop.
type Output struct{ value any }

// IsNull reports whether the output is null.
func (o Output) IsNull() bool { return o.value == nil }

// IsTrue reports whether the output is anything but false or null.
func (o Output) IsTrue() bool { return o.value != nil && o.value != false }

// Text returns the output if it is a string.
func (o Output) Text() (string, bool) {
	text, ok := o.value.(string)
	return text, ok
}

// JSON returns the output as compact JSON with sorted keys.
func (o Output) JSON() []byte {
	if e, ok := o.value.(*encoded); ok {
		return *e
	}
	data, _ := gojq.Marshal(o.value) // it never fails
	return data
}

// String returns a string output without quotes or escapes, and any other output as JSON.
func (o Output) String() string {
	if text, ok := o.Text(); ok {
		return text
	}
	return string(o.JSON())
}
