package filter

import (
	"encoding/json"
	"math"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/rawjson"
)

// A builder makes the values that gojq works on. They are the same as those of
// encoding/json with UseNumber, so numbers keep their digits.
type builder struct {
	rawjson.Tree
	index   []rawjson.Member
	pending []member
	order   []int
	encoded encoded
}

// build converts JSON to a value for gojq. It returns nil both for null and for an empty src.
func (b *builder) build(src []byte) any { return build(b.Parse(src)) }

func build(v rawjson.Value) any {
	switch {
	case v.IsString():
		return v.String()
	case v.IsObject():
		object := map[string]any{}
		for key, value := range v.Members() {
			object[string(key)] = build(value)
		}
		return object
	case v.IsArray():
		array := []any{}
		for element := range v.Elements() {
			array = append(array, build(element))
		}
		return array
	case v.IsTrue(), v.IsFalse():
		return v.IsTrue()
	case v.IsNull():
		return nil
	}
	return json.Number(v.JSON())
}

// buildFields builds an object that has only the given fields of v.
func (b *builder) buildFields(v decode.Value, fields []string) map[string]any {
	object := map[string]any{}
	if len(fields) == 0 {
		return object
	}
	members := b.members(v)
	for _, name := range fields {
		if value := lookUp(members, name); value != nil {
			object[name] = b.build(value)
		}
	}
	return object
}

// members returns the members of an object. They are valid until the next call or Recycle.
func (b *builder) members(v decode.Value) []rawjson.Member {
	if v.Members != nil {
		return v.Members
	}
	b.index = b.Parse(v.JSON).AppendMembers(b.index[:0], math.MaxInt)
	return b.index
}

// lookUp returns the JSON of the member with the given key, or nil. If the key is duplicated,
// the last member wins.
func lookUp(members []rawjson.Member, key string) []byte {
	for i := len(members) - 1; i >= 0; i-- {
		if string(members[i].Key) == key {
			return members[i].Value
		}
	}
	return nil
}
