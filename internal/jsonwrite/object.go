// Package jsonwrite writes JSON objects without reflection, for cstream's records.
package jsonwrite

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// An Object builds one JSON object after another in the same memory. What is
// empty or unknown is written as null. The zero value is ready to use.
type Object struct {
	Only []string // unless nil, fields with other names are left out
	buf  []byte
}

// key begins a field, and reports whether it is wanted.
func (o *Object) key(name string) bool {
	if o.Only != nil && !slices.Contains(o.Only, name) {
		return false
	}
	separator := byte(',')
	if len(o.buf) == 0 {
		separator = '{'
	}
	o.buf = append(append(append(o.buf, separator, '"'), name...), '"', ':')
	return true
}

// keyOrNull is key, but writes a value that is not known itself.
func (o *Object) keyOrNull(name string, known bool) bool {
	wanted := o.key(name)
	if wanted && !known {
		o.buf = append(o.buf, "null"...)
	}
	return wanted && known
}

// Literal adds compact JSON as it is.
func (o *Object) Literal(name, value string) {
	if o.keyOrNull(name, value != "") {
		o.buf = append(o.buf, value...)
	}
}

// Text adds a string.
func (o *Object) Text(name, value string) {
	if o.keyOrNull(name, value != "") {
		o.quote(value)
	}
}

// String adds a string even if it is empty.
func (o *Object) String(name, value string) {
	if o.key(name) {
		o.quote(value)
	}
}

func (o *Object) quote(value string) {
	if !utf8.ValidString(value) { // a file's name may not be
		value = strings.ToValidUTF8(value, "\ufffd")
	}
	o.buf = AppendQuoted(o.buf, value)
}

// List adds a list of strings, even if it is empty.
func (o *Object) List(name string, values []string) {
	if !o.key(name) {
		return
	}
	o.buf = append(o.buf, '[')
	for i, value := range values {
		if i > 0 {
			o.buf = append(o.buf, ',')
		}
		o.quote(value)
	}
	o.buf = append(o.buf, ']')
}

// Int adds a whole number.
func (o *Object) Int(name string, n int64, known bool) {
	if o.keyOrNull(name, known) {
		o.buf = strconv.AppendInt(o.buf, n, 10)
	}
}

// Time adds a time in RFC 3339, in UTC and with milliseconds.
func (o *Object) Time(name string, t time.Time) {
	if o.keyOrNull(name, !t.IsZero()) {
		o.buf = t.UTC().AppendFormat(append(o.buf, '"'), time.RFC3339) // which is much faster than any other layout
		ms := t.Nanosecond() / 1e6
		o.buf = append(o.buf[:len(o.buf)-len("Z")], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z', '"')
	}
}

// JSON adds valid JSON, less any white space that a formatter put in.
func (o *Object) JSON(name string, value []byte) {
	if o.keyOrNull(name, len(value) > 0) {
		buf := bytes.NewBuffer(o.buf)
		_ = json.Compact(buf, value) // it is valid
		o.buf = buf.Bytes()
	}
}

// End returns the object, on loan until the next one is begun.
func (o *Object) End() []byte {
	if len(o.buf) == 0 {
		return []byte("{}")
	}
	object := append(o.buf, '}') //nolint:gocritic // the next object starts in the same memory
	o.buf = object[:0]
	return object
}
