package rawjson

import (
	"bytes"
	"slices"
)

// A Tree is an index of one JSON value, built in the same pass that validates the value. Its
// parts can then be looked up in any order, and parts that are never looked up cost nothing
// more. The zero value is ready to use.
//
// It accepts exactly what a scan.Scanner accepts, but does not say what is wrong.
type Tree struct {
	Text
	arena []byte // strings that had to be unescaped

	nodes         []node // nodes[:count] are the values, in the order of the text
	count         uint32
	hasEscapedKey bool

	indexState
}

// A node holds the offsets of one value, and of its key if it has one.
type node struct {
	start, end  uint32
	key, keyEnd uint32
	next        uint32 // the first node that is not inside this one
	keySizes    uint32 // in an object, bit n%32 is set if a key may have n bytes
	first       byte   // the first byte of the value's JSON
	// needsRescan is set for a string that may have escapes, and for an array in which some
	// elements were not indexed.
	needsRescan bool
}

// Parse indexes src and returns its value. It returns an absent Value unless src is exactly
// one JSON value. Values from an earlier text become invalid, but the slices that they
// returned stay valid.
func (t *Tree) Parse(src []byte) Value {
	t.Load(src)
	t.count, t.hasEscapedKey = 0, false
	if t.index(0, false) != len(src) {
		return Value{}
	}
	return t.at(0)
}

// ParseLine is like Parse, for the line at offset start in the text given to Load. It also
// returns the offset of the next line, which saves the caller a search.
func (t *Tree) ParseLine(start int) (v Value, next int) {
	t.count, t.hasEscapedKey, t.oneLine = 0, false, true
	switch end := t.index(start, false); {
	case end == len(t.src):
		return t.at(0), end
	case byteAt(t.src, end) == '\n':
		return t.at(0), end + 1
	}
	return Value{}, 0
}

// Recycle invalidates all the strings that the Tree has unescaped, and reuses their memory.
func (t *Tree) Recycle() { t.arena = t.arena[:0] }

// Unquote returns q unescaped. The result is valid until Recycle.
func (t *Tree) Unquote(q Quoted) []byte {
	if bytes.IndexByte(q, '\\') < 0 {
		return q
	}
	start := len(t.arena)
	t.arena = q.Append(t.arena)
	return slices.Clip(t.arena[start:])
}
