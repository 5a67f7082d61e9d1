package scan

import (
	"encoding/binary"
	"math/bits"
)

// A Tree is an index of one JSON value, made in the pass that validates it. Its
// parts can then be looked up in any order, and those that nobody asks for cost
// nothing more. The zero value is ready to use.
//
// It accepts exactly what a Scanner accepts, but does not say what is wrong.
type Tree struct {
	s           Scanner // holds the text and the unescaped strings
	nodes       []node  // each value, in the order of the text
	oneLine     bool    // a newline ends the text
	escapedKeys bool
}

// A node is the place of one value, and of its key if it has one.
type node struct {
	key, keyEnd uint32
	start, end  uint32
	// next is the first node that is not inside this one. While an array or
	// object is still open, it is the one around it.
	next uint32
}

// maxNodes keeps the index of a huge array small. Past it an array's elements
// are only validated, and Elements indexes them when it is called.
const maxNodes = 1 << 16

// Parse indexes a text that is one JSON value. If it is not, the Value is absent.
// Values of an earlier text become invalid, but the slices that they gave do not.
func (t *Tree) Parse(src []byte) Value {
	t.reset(src, false)
	end, ok := t.index(0)
	if !ok || t.skipSpace(end) != len(src) {
		return Value{}
	}
	return Value{t, 0}
}

// ParseLine is Parse for the first line of src. It also returns the size of that
// line with its newline, which saves the caller a search.
func (t *Tree) ParseLine(src []byte) (v Value, size int) {
	t.reset(src, true)
	end, ok := t.index(0)
	end = t.skipSpace(end)
	switch {
	case ok && end == len(src):
		return Value{t, 0}, end
	case ok && src[end] == '\n':
		return Value{t, 0}, end + 1
	}
	return Value{}, 0
}

// Recycle ends the loan of all unescaped strings, and reuses their memory.
func (t *Tree) Recycle() { t.s.Recycle() }

// Unquote returns q unescaped, on loan until Recycle.
func (t *Tree) Unquote(q Quoted) []byte { return t.s.Unquote(q) }

func (t *Tree) reset(src []byte, oneLine bool) {
	t.s.Reset(src)
	t.nodes, t.oneLine, t.escapedKeys = t.nodes[:0], oneLine, false
}

// index adds the nodes of the value at src[i], and returns where it ends. It is
// one loop, not a recursion, since it is where most of cstream's time goes. It
// must agree with Scanner.Skip.
func (t *Tree) index(i int) (end int, ok bool) {
	src, nodes := t.s.src, t.nodes
	var open uint32 // the innermost open array or object
	var closer byte // what closes it, or 0 if none is open
	depth := 0
	for {
		key, keyEnd := 0, 0
		if closer == '}' {
			if byteAt(src, i) != '"' {
				i = t.skipSpace(i)
				if byteAt(src, i) != '"' {
					return 0, false
				}
			}
			key = i + 1
			keyEnd = plainEnd(src, key)
			if byteAt(src, keyEnd) != '"' {
				keyEnd = t.stringEnd(key, keyEnd)
				t.escapedKeys = true
			}
			i = keyEnd + 1
			if byteAt(src, i) != ':' {
				i = t.skipSpace(i)
				if byteAt(src, i) != ':' {
					return 0, false
				}
			}
			i++
		}

		if byteAt(src, i) <= ' ' {
			i = t.skipSpace(i)
		}
		start := i
		switch c := byteAt(src, i); c {
		case '"':
			i = plainEnd(src, i+1)
			if byteAt(src, i) != '"' {
				i = t.stringEnd(start+1, i)
			}
			i++
		case '{', '[':
			if depth == MaxDepth {
				return 0, false
			}
			i++
			if byteAt(src, i) <= ' ' {
				i = t.skipSpace(i)
			}
			if byteAt(src, i) != c+2 { // } and ] come two after their openers
				nodes = append(nodes, node{uint32(key), uint32(keyEnd), uint32(start), 0, open})
				open, closer = uint32(len(nodes)-1), c+2
				depth++
				continue
			}
			i++
		default:
			i = t.scalarEnd(i)
		}
		if i > len(src) {
			return 0, false
		}
		nodes = append(nodes, node{uint32(key), uint32(keyEnd), uint32(start), uint32(i), uint32(len(nodes) + 1)})

		for { // close all that ends here
			if depth == 0 {
				t.nodes = nodes
				return i, true
			}
			if closer == ']' && len(nodes) > maxNodes {
				nodes = nodes[:open+1]
				nodes[open].end = folded
			}
			if byteAt(src, i) <= ' ' {
				i = t.skipSpace(i)
			}
			c := byteAt(src, i)
			i++
			if c == ',' {
				break
			}
			if c != closer {
				return 0, false
			}
			n := &nodes[open]
			if n.end == folded {
				nodes = nodes[:open+1]
			}
			open, n.end, n.next = n.next, uint32(i), uint32(len(nodes))
			depth--
			closer = src[nodes[open].start] + 2
		}
	}
}

// folded stands for the end of an open array whose elements get no nodes.
const folded = 1

func byteAt(src []byte, i int) byte {
	if uint(i) < uint(len(src)) {
		return src[i]
	}
	return 0
}

// plainEnd passes the plain start of a short string, eight bytes at a time.
func plainEnd(src []byte, i int) int {
	for limit := min(i+vectorAfter, len(src)-7); i < limit; i += 8 {
		if stops := stopBytes(binary.LittleEndian.Uint64(src[i:])); stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	return i
}

// stringEnd returns the place of the closing quote of the string whose text is
// plain from start to i. After a fault it returns the end of the text.
func (t *Tree) stringEnd(start, i int) int {
	t.s.pos = start - 1
	t.s.quotedAfter(i - start)
	if t.s.err != nil {
		return len(t.s.src)
	}
	return t.s.pos - 1
}

// scalarEnd passes a number, true, false or null. After a fault it returns a
// place past the end of the text.
func (t *Tree) scalarEnd(i int) int {
	t.s.pos = i
	t.s.scalar()
	if t.s.err != nil {
		return len(t.s.src) + 1
	}
	return t.s.pos
}

func (t *Tree) skipSpace(i int) int {
	for {
		c := byteAt(t.s.src, i)
		if c != ' ' && c != '\t' && c != '\r' && (c != '\n' || t.oneLine) {
			return i
		}
		i++
	}
}
