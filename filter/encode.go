package filter

import (
	"bytes"
	"slices"

	"github.com/cstream/cstream/decode/scan"
)

// encoded is an array or object that a shortcut has found, as JSON in the form
// that gojq prints.
type encoded []byte

// maxRescans bounds how often appendEncoded reads a byte, which is once for
// each level above it.
const maxRescans = 8

// output returns a part of the input as it is to be printed, on loan until the
// next one.
func (b *builder) output(src []byte) Output {
	if len(src) == 0 {
		return Output{}
	}
	if src[0] != '{' && src[0] != '[' {
		return Output{b.part(src)}
	}
	b.encoded = b.appendEncoded(b.encoded[:0], src, 0)
	return Output{&b.encoded}
}

// appendEncoded must agree with building src and having gojq encode it, which
// it does itself for whatever is unusual.
func (b *builder) appendEncoded(dst, src []byte, depth int) []byte {
	container := src[0] == '{' || src[0] == '['
	switch {
	case container && depth == maxRescans, src[0] == '"' && !isAsGojqWrites(src):
		return append(dst, Output{b.part(src)}.JSON()...)
	case !container:
		return append(dst, src...)
	}
	outer := len(b.items)
	items := b.itemsOf(src)
	dst = append(dst, src[0])
	for i, item := range items {
		if src[0] == '{' {
			if i+1 < len(items) && bytes.Equal(item.Key, items[i+1].Key) {
				continue // the last one wins
			}
			dst = append(appendKey(dst, item.Key), ':')
		}
		dst = b.appendEncoded(dst, item.Value, depth+1)
		if i+1 < len(items) {
			dst = append(dst, ',')
		}
	}
	b.items = b.items[:outer]
	return append(dst, src[len(src)-1])
}

// itemsOf pushes an array's elements, or an object's members by key, on b.items.
func (b *builder) itemsOf(src []byte) []scan.Member {
	first := len(b.items)
	push := func(key []byte) {
		b.Peek()
		start := b.Offset()
		b.Skip()
		b.items = append(b.items, scan.Member{Key: key, Value: b.Since(start)})
	}
	b.Reset(src)
	if src[0] == '[' {
		for range b.Array() {
			push(nil)
		}
		return b.items[first:]
	}
	for key := range b.Object() {
		push(key)
	}
	slices.SortStableFunc(b.items[first:], func(x, y scan.Member) int { return bytes.Compare(x.Key, y.Key) })
	return b.items[first:]
}

// isAsGojqWrites may say no for a string that is.
func isAsGojqWrites(quoted []byte) bool {
	return bytes.IndexByte(quoted, 0x7f) < 0 &&
		(bytes.IndexByte(quoted, '\\') < 0 || !bytes.Contains(quoted, []byte(`\u`)) && !bytes.Contains(quoted, []byte(`\/`)))
}

func appendKey(dst, key []byte) []byte {
	if slices.ContainsFunc(key, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' || c == 0x7f }) {
		return append(dst, Output{string(key)}.JSON()...)
	}
	return append(append(append(dst, '"'), key...), '"')
}
