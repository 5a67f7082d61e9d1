package rawjson

import (
	"bytes"
	"math"
	"slices"
)

// A Tree is an index of one JSON value, made in the pass that validates it. Its
// parts can then be looked up in any order, and those that nobody asks for cost
// nothing more. The zero value is ready to use.
//
// It accepts exactly what a scan.Scanner accepts, but does not say what is wrong.
type Tree struct {
	src         []byte
	arena       []byte // strings that had to be unescaped
	nodes       []node // each value, in the order of the text
	oneLine     bool   // a newline ends the text
	escapedKeys bool
}

// A node is the place of one value, and of its key if it has one.
type node struct {
	key, keyEnd uint32
	start, end  uint32
	next        uint32   // the first node that is not inside this one
	keys        keySizes // of an object
	escaped     bool     // it is a string that may have escapes, or an array that lacks some of its elements
}

// keySizes lets Get pass over most objects that lack a key, and stop at the key in
// most that have it. Bit n stands for the keys of n bytes, modulo 32.
type keySizes struct{ once, again uint32 }

func sizeBit(size int) uint32 { return 1 << (size & 31) }

// maxNodes keeps the index of a huge array small. Past it an array's elements
// are only validated, and Elements indexes them when it is called.
const maxNodes = 1 << 16

// Parse indexes a text that is one JSON value. If it is not, the Value is absent.
// Values of an earlier text become invalid, but the slices that they gave do not.
func (t *Tree) Parse(src []byte) Value {
	if t.index(src, false) != len(src) {
		return Value{}
	}
	return t.at(0)
}

// ParseLine is Parse for the first line of src. It also returns the size of that
// line with its newline, which saves the caller a search.
func (t *Tree) ParseLine(src []byte) (v Value, size int) {
	switch end := t.index(src, true); {
	case end == len(src):
		return t.at(0), end
	case byteAt(src, end) == '\n':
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

// The methods below take the place where a part of the text starts, and return
// the place after it. After a fault that is past the end of the text, where the
// next test of a byte fails too. They must agree with scan.Scanner.

func (t *Tree) fault() int { return len(t.src) + 1 }

func (t *Tree) index(src []byte, oneLine bool) int {
	t.src, t.oneLine, t.escapedKeys = src, oneLine, false
	if end, ok := t.compactObject(); ok {
		return t.skipSpace(end)
	}
	t.nodes = t.nodes[:0]
	return t.skipSpace(t.value(t.skipSpace(0), 0))
}

// add adds a node, whose fields are left to the caller. Append would build it
// elsewhere and copy it, which takes a quarter of the time of the whole pass.
func (t *Tree) add() *node {
	n := len(t.nodes)
	t.nodes = slices.Grow(t.nodes, 1)[:n+1]
	return &t.nodes[n]
}

func (t *Tree) value(i, depth int) (end int) {
	at := len(t.nodes)
	t.add()
	var keys keySizes
	var escaped bool
	switch c := byteAt(t.src, i); {
	case c == '"':
		end, escaped = t.string(i)
	case c != '{' && c != '[':
		end = t.scalar(i)
	case depth == MaxDepth:
		end = t.fault()
	case c == '{':
		end, keys = t.object(i, depth+1)
	default:
		end = t.array(i, depth+1)
	}
	n := &t.nodes[at]
	n.start, n.end, n.next, n.keys, n.escaped = uint32(i), uint32(end), uint32(len(t.nodes)), keys, escaped
	return end
}

func (t *Tree) object(i, depth int) (end int, keys keySizes) {
	src := t.src
	i = t.skipSpace(i + 1)
	if byteAt(src, i) == '}' {
		return i + 1, keys
	}
	for byteAt(src, i) == '"' {
		afterKey, escaped := t.string(i)
		key, keyEnd := i+1, afterKey-1
		if escaped { // its size is not known
			t.escapedKeys, keys = true, keySizes{math.MaxUint32, math.MaxUint32}
		}
		keys.again |= keys.once & sizeBit(keyEnd-key)
		keys.once |= sizeBit(keyEnd - key)

		i = t.skipSpace(afterKey)
		if byteAt(src, i) != ':' {
			break
		}
		at := len(t.nodes)
		i = t.skipSpace(t.value(t.skipSpace(i+1), depth))
		t.nodes[at].key, t.nodes[at].keyEnd = uint32(key), uint32(keyEnd)

		if byteAt(src, i) == '}' {
			return i + 1, keys
		}
		if byteAt(src, i) != ',' {
			break
		}
		i = t.skipSpace(i + 1)
	}
	return t.fault(), keys
}

func (t *Tree) array(i, depth int) int {
	first, isHuge := len(t.nodes), false
	i = t.skipSpace(i + 1)
	if byteAt(t.src, i) == ']' {
		return i + 1
	}
	for {
		i = t.skipSpace(t.value(i, depth))
		isHuge = isHuge || len(t.nodes) > maxNodes
		if isHuge {
			t.nodes = t.nodes[:first]
		}
		switch byteAt(t.src, i) {
		case ']':
			return i + 1
		case ',':
			i = t.skipSpace(i + 1)
		default:
			return t.fault()
		}
	}
}

func (t *Tree) string(i int) (end int, escaped bool) {
	end = plainEnd(t.src, i+1)
	if byteAt(t.src, end) != '"' {
		return t.restOfString(i, end)
	}
	return end + 1, false
}

// restOfString is string for one that is known to be plain up to src[plain].
func (t *Tree) restOfString(i, plain int) (end int, escaped bool) {
	end, escaped, err := stringEndAfter(t.src, i+1, plain)
	if err != nil {
		return t.fault(), false
	}
	return end, escaped
}

func (t *Tree) scalar(i int) int {
	end, err := ScalarEnd(t.src, i)
	if err != nil {
		return t.fault()
	}
	return end
}

func (t *Tree) skipSpace(i int) int {
	for {
		c := byteAt(t.src, i)
		if c > ' ' || c != ' ' && c != '\t' && c != '\r' && (c != '\n' || t.oneLine) {
			return i
		}
		i++
	}
}

func byteAt(src []byte, i int) byte {
	if uint(i) < uint(len(src)) {
		return src[i]
	}
	return 0
}
