package rawjson

import (
	"bytes"
	"slices"
)

// A Tree is an index of one JSON value, made in the pass that validates it. Its
// parts can then be looked up in any order, and those that nobody asks for cost
// nothing more. The zero value is ready to use.
//
// It accepts exactly what a scan.Scanner accepts, but does not say what is wrong.
type Tree struct {
	Text
	arena []byte // strings that had to be unescaped

	nodes         []node // the first count of them are the values, in the order of the text
	count         uint32
	hasEscapedKey bool

	pass
}

// A node is the place of one value, and of its key if it has one.
type node struct {
	start, end  uint32
	key, keyEnd uint32
	next        uint32 // the first node that is not inside this one
	keySizes    uint32 // of an object: bit n stands for the keys of n bytes, modulo 32
	first       byte   // of its JSON
	// isRough is set for a string that may have escapes, and an array that lacks the nodes of some elements.
	isRough bool
}

// Parse indexes a text that is one JSON value. If it is not, the Value is absent.
// Values of an earlier text become invalid, but the slices that they gave do not.
func (t *Tree) Parse(src []byte) Value {
	t.Load(src)
	t.count, t.hasEscapedKey = 0, false
	if t.index(0, false) != len(src) {
		return Value{}
	}
	return t.at(0)
}

// ParseLine is Parse for the line that starts at a place in the text that was loaded. It
// also returns where the next one starts, which saves the caller a search.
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

// Recycle ends the loan of all unescaped strings, and reuses their memory.
func (t *Tree) Recycle() { t.arena = t.arena[:0] }

// Unquote returns q unescaped, on loan until Recycle.
func (t *Tree) Unquote(q Quoted) []byte {
	if bytes.IndexByte(q, '\\') < 0 {
		return q
	}
	start := len(t.arena)
	t.arena = q.Append(t.arena)
	return slices.Clip(t.arena[start:])
}
