// Package fields describes a kind of record by one table of its fields. JSON, CSV, tables,
// sorting, grouping, conditions and help all work from that table, so a new field is one more row.
package fields

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Kind is what a field holds. It decides how the field's values are written.
type Kind uint8

// The kinds of field.
const (
	WordKind     Kind = iota // one of cstream's own words, such as a status
	NameKind                 // a name from the stream, such as a model's
	PathKind                 // a path, which a table clips at the start
	TextKind                 // free text, which a table clips at the end
	CountKind                // a whole number
	DurationKind             // a number of milliseconds
	DollarsKind
	TimeKind
	BoolKind
	ListKind // a list of strings; tables show its length, and it sorts by length
	JSONKind // any JSON
)

func (k Kind) isText() bool { return k <= TextKind }

// A Field is one field of the records that describe a T.
type Field[T any] struct {
	Name  string // the key in JSON
	Title string // the heading of its column in a table
	Kind  Kind
	Get   func(T) Value
	Words []string // if set, all the values that the field can have, apart from null
}

// New returns a field with a title made from its name: "lines_added" gets "Lines added".
func New[T any](name string, kind Kind, get func(T) Value) Field[T] {
	return Field[T]{name, strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " "), kind, get, nil}
}

// Titled returns the field with another title.
func (f Field[T]) Titled(title string) Field[T] {
	f.Title = title
	return f
}

// String returns a field of WordKind, NameKind, PathKind or TextKind. An empty string is null.
func String[T any](name string, kind Kind, get func(T) string) Field[T] {
	return New(name, kind, func(item T) Value {
		text := get(item)
		return TextValue(text, text != "")
	})
}

// OneOf returns a field that holds one of the given words. An empty word is null.
func OneOf[T any, Word ~string](name string, get func(T) Word, words ...Word) Field[T] {
	f := String(name, WordKind, func(item T) string { return string(get(item)) })
	for _, word := range words {
		f.Words = append(f.Words, string(word))
	}
	return f
}

// CheckText returns an error if the field's value in JSON can never be the given string.
func (f Field[T]) CheckText(text string) error {
	switch {
	case f.Words != nil && !slices.Contains(f.Words, text):
		return fmt.Errorf(".%s is never %q; it can be %s", f.Name, text, strings.Join(f.Words, ", "))
	case f.Kind == ListKind:
		return fmt.Errorf(".%s is a list, so it is never %q; test .%[1]s | index(%[2]q)", f.Name, text)
	case f.Kind == BoolKind:
		return fmt.Errorf(".%s is true or false, so it is never the string %q", f.Name, text)
	case f.Kind == CountKind, f.Kind == DurationKind, f.Kind == DollarsKind:
		return fmt.Errorf(".%s is a number, so it is never the string %q", f.Name, text)
	}
	return nil
}

// Count returns a field that holds a whole number. It is null if get returns false.
func Count[T any](name string, get func(T) (int64, bool)) Field[T] {
	return New(name, CountKind, func(item T) Value { return numberValue(get(item)) })
}

// Int is Count for a number that is always known.
func Int[T any](name string, get func(T) int) Field[T] {
	return New(name, CountKind, func(item T) Value { return numberValue(int64(get(item)), true) })
}

// Duration returns a field that holds milliseconds. It is null if get returns false.
func Duration[T any](name string, get func(T) (time.Duration, bool)) Field[T] {
	return New(name, DurationKind, func(item T) Value {
		d, known := get(item)
		return numberValue(d.Milliseconds(), known)
	})
}

// Time returns a field that holds a time. The zero time is null.
func Time[T any](name string, get func(T) time.Time) Field[T] {
	return New(name, TimeKind, func(item T) Value {
		t := get(item)
		return numberValue(t.UnixMilli(), !t.IsZero())
	})
}

// JSON returns a field that holds JSON, which must be valid. An empty slice is null.
func JSON[T any](name string, get func(T) []byte) Field[T] {
	return New(name, JSONKind, func(item T) Value {
		value := get(item)
		return TextValue(string(value), len(value) > 0)
	})
}

// Bool returns a field that holds true or false.
func Bool[T any](name string, get func(T) bool) Field[T] {
	return New(name, BoolKind, func(item T) Value { return TextValue(strconv.FormatBool(get(item)), true) })
}

// Marked returns the field with a mark before its values in tables.
func (f Field[T]) Marked(mark func(T) string) Field[T] {
	get := f.Get
	f.Get = func(item T) Value { return get(item).Marked(mark(item)) }
	return f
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

// Without returns a copy of the table without the named fields.
func (t Table[T]) Without(names ...string) Table[T] {
	return slices.DeleteFunc(slices.Clone(t), func(f Field[T]) bool { return slices.Contains(names, f.Name) })
}

// Scalars returns the fields that hold a single value, rather than a list or JSON.
func (t Table[T]) Scalars() Table[T] {
	return slices.DeleteFunc(slices.Clone(t), func(f Field[T]) bool { return f.Kind == ListKind || f.Kind == JSONKind })
}

// Via turns a table of Part into a table of T. Each field calls part to get the Part of a T.
func Via[T, Part any](t Table[Part], part func(T) Part) (lifted Table[T]) {
	for _, f := range t {
		lifted = append(lifted, Field[T]{f.Name, f.Title, f.Kind, func(item T) Value { return f.Get(part(item)) }, f.Words})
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
