package filter

import (
	"encoding/json"
	"slices"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/scan"
)

// A builder makes the values that gojq works on. They are the same as those of
// encoding/json with UseNumber, so numbers keep their digits.
type builder struct {
	scan.Scanner
	index, items []scan.Member
	encoded      encoded
}

func parseJSON(text string) (any, bool) {
	var b builder
	value := b.build([]byte(text))
	return value, b.Err() == nil && b.AtEnd()
}

func (b *builder) build(src []byte) any {
	b.Recycle()
	return b.part(src)
}

// part is build for a part of a value. It leaves that value's members valid.
func (b *builder) part(src []byte) any {
	b.Reset(src)
	return b.value()
}

func (b *builder) value() any {
	switch b.Peek() {
	case '"':
		return string(b.Text())
	case '{':
		object := map[string]any{}
		for key := range b.Object() {
			object[string(key)] = b.value()
		}
		return object
	case '[':
		array := []any{}
		for range b.Array() {
			array = append(array, b.value())
		}
		return array
	case 't', 'f':
		return b.True()
	}
	if number := b.Raw(); number != nil {
		return json.Number(number)
	}
	return nil
}

// buildSome builds an object with only the given fields.
func (b *builder) buildSome(members []scan.Member, fields []string) map[string]any {
	object := map[string]any{}
	for _, name := range fields {
		if value := lookUp(members, name); value != nil {
			object[name] = b.part(value)
		}
	}
	return object
}

// members returns the members of an object, on loan until Recycle.
func (b *builder) members(v decode.Value) []scan.Member {
	if v.Members != nil {
		return v.Members
	}
	b.Reset(v.JSON)
	b.index = b.index[:0]
	for key := range b.Object() {
		b.index = append(b.index, scan.Member{Key: key, Value: b.Raw()})
	}
	return b.index
}

// lookUp returns the JSON of a member, or nil. Of two with one key, the last wins.
func lookUp(members []scan.Member, key string) []byte {
	for _, m := range slices.Backward(members) {
		if string(m.Key) == key {
			return m.Value
		}
	}
	return nil
}
