package filter

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/cstream/cstream/internal/rawjson"
)

// encoded is an array or object that a shortcut has found, already encoded as gojq would print
// it.
type encoded []byte

type member struct {
	key   []byte
	value rawjson.Value
}

// output converts v to an Output, leaving out the top-level keys in without. The result is
// valid until the next call.
func (b *builder) output(v rawjson.Value, without []string) Output {
	if !v.IsObject() && !v.IsArray() {
		return Output{build(v)}
	}
	b.encoded = b.appendEncoded(b.encoded[:0], v, without)
	return Output{&b.encoded}
}

// appendEncoded appends v as compact JSON with sorted keys. It must agree with building v and
// having gojq encode the result. It leaves strings with unusual escapes to gojq.
func (b *builder) appendEncoded(dst []byte, v rawjson.Value, without []string) []byte {
	switch {
	case v.IsObject():
		return b.appendObject(dst, v, without)
	case v.IsArray():
		dst = append(dst, '[')
		for element := range v.Elements() {
			dst = append(b.appendEncoded(dst, element, nil), ',')
		}
		return closeWith(dst, ']')
	case v.IsString() && !hasGojqEscapes(v.JSON()):
		return append(dst, Output{v.String()}.JSON()...)
	}
	return append(dst, v.JSON()...)
}

func (b *builder) appendObject(dst []byte, v rawjson.Value, without []string) []byte {
	outer := len(b.pending) // the members of the objects around this one
	for key, value := range v.Members() {
		if !slices.Contains(without, string(key)) {
			b.order, b.pending = append(b.order, len(b.pending)), append(b.pending, member{key, value})
		}
	}
	members, order := b.pending, b.order[outer:]
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(bytes.Compare(members[i].key, members[j].key), i-j) })
	dst = append(dst, '{')
	for n, i := range order {
		m := &members[i]
		if n+1 < len(order) && bytes.Equal(m.key, members[order[n+1]].key) {
			continue // of duplicate keys, the last wins
		}
		dst = append(appendKey(dst, m.key), ':')
		dst = append(b.appendEncoded(dst, m.value, nil), ',')
	}
	b.pending, b.order = b.pending[:outer], b.order[:outer]
	return closeWith(dst, '}')
}

// closeWith appends closer, replacing the comma after the last item if there is one.
func closeWith(dst []byte, closer byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, closer)
}

// hasGojqEscapes reports whether a JSON string is certain to be escaped exactly as gojq would escape
// it. A false negative is harmless, and only costs time.
func hasGojqEscapes(quoted []byte) bool {
	return bytes.IndexByte(quoted, 0x7f) < 0 &&
		(bytes.IndexByte(quoted, '\\') < 0 || !bytes.Contains(quoted, []byte(`\u`)) && !bytes.Contains(quoted, []byte(`\/`)))
}

func appendKey(dst, key []byte) []byte {
	if slices.ContainsFunc(key, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' || c == 0x7f }) {
		return append(dst, Output{string(key)}.JSON()...)
	}
	return append(append(append(dst, '"'), key...), '"')
}
