// Package rawjson reads JSON in place, in one validating pass and without allocating. It
// accepts exactly what encoding/json accepts.
package rawjson

import "errors"

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 10_000

// The errors that validation can find.
var (
	ErrCutShort = errors.New("JSON is cut short")
	ErrUnclosed = errors.New("string is never closed")
	ErrEscape   = errors.New("bad escape in a string")
	ErrControl  = errors.New("control character in a string")
	ErrSyntax   = errors.New("not valid JSON")
	ErrTooDeep  = errors.New("nested deeper than the limit of 10,000 levels")
)
