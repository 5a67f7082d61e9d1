// Package fields describes a kind of record by one table of its fields. JSON, CSV, tables,
// sorting, grouping, conditions and help all work from that table, so a new field is one more row.
package fields

import (
	"slices"
	"strings"
	"time"
)

// A Kind is what a field holds. It decides how the field's values are written.
type Kind uint8

// The kinds of field.
const (
	WordKind     Kind = iota // one of cstream's own words, such as a status
	NameKind                 // a name from the stream, such as a model's
	PathKind                 // a path, whose end matters most
	TextKind                 // free text, which a table shows only the start of
	CountKind                // a whole number
	DurationKind             // a number of milliseconds
	DollarsKind
	TimeKind
	ListKind // of strings; it sorts by its length, and a table shows that
	JSONKind // any JSON
)

// A Field is one field of the records that describe a T.
type Field[T any] struct {
	Name  string // as JSON has it
	Title string // of its column in a table
	Kind  Kind
	Get   func(T) Value
}

// New returns a field whose title is its name, as words.
func New[T any](name string, kind Kind, get func(T) Value) Field[T] {
	return Field[T]{name, strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " "), kind, get}
}

// Titled returns the field with another title.
func (f Field[T]) Titled(title string) Field[T] {
	f.Title = title
	return f
}

// String returns a field of one of the four kinds of text. An empty string is null.
func String[T any](name string, kind Kind, get func(T) string) Field[T] {
	return New(name, kind, func(item T) Value {
		text := get(item)
		return TextValue(text, text != "")
	})
}

// Count returns a field of a whole number, which is null unless get reports it known.
func Count[T any](name string, get func(T) (int64, bool)) Field[T] {
	return New(name, CountKind, func(item T) Value { return NumberValue(get(item)) })
}

// Int is Count for a number that is always known.
func Int[T any](name string, get func(T) int) Field[T] {
	return New(name, CountKind, func(item T) Value { return NumberValue(int64(get(item)), true) })
}

// Duration returns a field of milliseconds, which is null unless get reports it known.
func Duration[T any](name string, get func(T) (time.Duration, bool)) Field[T] {
	return New(name, DurationKind, func(item T) Value {
		d, known := get(item)
		return NumberValue(d.Milliseconds(), known)
	})
}

// Time returns a field of a time. The zero time is null.
func Time[T any](name string, get func(T) time.Time) Field[T] {
	return New(name, TimeKind, func(item T) Value {
		t := get(item)
		return NumberValue(t.UnixMilli(), !t.IsZero())
	})
}

// JSON returns a field of valid JSON. No bytes are null.
func JSON[T any](name string, get func(T) []byte) Field[T] {
	return New(name, JSONKind, func(item T) Value {
		value := get(item)
		return TextValue(string(value), len(value) > 0)
	})
}

// A Table lists the fields of one kind of record, in order.
type Table[T any] []Field[T]

// Names returns the names of the fields.
func (t Table[T]) Names() (names []string) {
	for _, f := range t {
		names = append(names, f.Name)
	}
	return names
}

// Has reports whether there is a field of that name.
func (t Table[T]) Has(name string) bool { return len(t.Pick(name)) > 0 }

// Pick returns the named fields that the table has, in the order of the names.
func (t Table[T]) Pick(names ...string) (picked Table[T]) {
	for _, name := range names {
		if i := slices.IndexFunc(t, func(f Field[T]) bool { return f.Name == name }); i >= 0 {
			picked = append(picked, t[i])
		}
	}
	return picked
}

// Without returns the table less the named fields.
func (t Table[T]) Without(names ...string) Table[T] {
	return slices.DeleteFunc(slices.Clone(t), func(f Field[T]) bool { return slices.Contains(names, f.Name) })
}

// Plain returns the fields that hold a single value.
func (t Table[T]) Plain() Table[T] {
	return slices.DeleteFunc(slices.Clone(t), func(f Field[T]) bool { return f.Kind == ListKind || f.Kind == JSONKind })
}

// Via returns the fields of a part of a T as fields of the T.
func Via[T, Part any](t Table[Part], part func(T) Part) (lifted Table[T]) {
	for _, f := range t {
		lifted = append(lifted, Field[T]{f.Name, f.Title, f.Kind, func(item T) Value { return f.Get(part(item)) }})
	}
	return lifted
}

// AppendJSON appends an item's record to dst. Every field is there, as null if it is unknown.
func (t Table[T]) AppendJSON(dst []byte, item T) []byte {
	dst = append(dst, '{')
	for i := range t {
		if i > 0 {
			dst = append(dst, ',')
		}
		f := &t[i]
		dst = append(append(append(dst, '"'), f.Name...), '"', ':')
		v := f.Get(item)
		dst = v.appendJSON(dst, f.Kind)
	}
	return append(dst, '}')
}
