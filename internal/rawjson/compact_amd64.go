//go:build !purego

package rawjson

import (
	"slices"
	"unsafe"
)

// progress is how far indexCompact has come.
type progress struct {
	pos   int // in the text
	count int // of the nodes
	open  int // the innermost open array or object, as a byte offset in the nodes
}

// An outcome says why indexCompact has returned.
type outcome int

const (
	complete    outcome = iota
	needsScalar         // the newest node is a string with escapes, or may be a number that is not whole
	unusual             // there is white space, a key with escapes, or a fault; or the nodes are full
)

// indexCompact adds nodes, going on from just after the first brace or after a value. It
// reads up to overread bytes past the end of src.
//
//go:noescape
func indexCompact(src []byte, nodes []node, at *progress) outcome

const overread = 128

// compactNodes is below both MaxDepth and maxNodes, so neither needs a check.
const compactNodes = 1 << 13

// compactObject is the fast path for an object at the start of the text, written as
// agents write it. It must agree with object, to which it leaves all that it does
// not take.
func (t *Tree) compactObject() (end int, ok bool) {
	src := t.src
	if !useVector || byteAt(src, 0) != '{' || cap(src)-len(src) < overread {
		return 0, false
	}
	nodes := slices.Grow(t.nodes[:0], 1)
	nodes = nodes[:min(cap(nodes), compactNodes)]
	nodes[0] = node{}
	for at := (progress{pos: 1, count: 1, open: 0}); at.pos < len(src); {
		switch indexCompact(src, nodes, &at) {
		case complete:
			t.nodes = nodes[:at.count]
			return at.pos, at.pos <= len(src)
		case unusual:
			if at.count == len(nodes) && at.count < compactNodes {
				t.nodes = make([]node, 0, min(8*at.count, compactNodes))
				return t.compactObject()
			}
			if at.count < compactNodes || !t.makeRoom(nodes, &at) {
				return 0, false
			}
			continue
		}
		n := &nodes[at.count-1]
		if start := int(n.start); byteAt(src, start) == '"' {
			at.pos, n.escaped = t.restOfString(start, min(at.pos, len(src)))
		} else {
			at.pos = t.scalar(start)
		}
		n.end = uint32(at.pos)
	}
	return 0, false
}

// makeRoom drops the elements of a long array that is still open, which are valid but for
// the last, and goes back to the start of that one.
func (t *Tree) makeRoom(nodes []node, at *progress) bool {
	const size, worthDropping = int(unsafe.Sizeof(node{})), 1024
	// While a node is open, its next is the offset of the one around it.
	for inner, open := at.count, at.open/size; open > 0; inner, open = open, int(nodes[open].next)/size {
		if t.src[nodes[open].start] != '[' || inner-open < worthDropping {
			continue
		}
		last := open + 1
		for last != inner && int(nodes[last].next) < at.count {
			last = int(nodes[last].next)
		}
		if comma := int(nodes[last].start) - 1; last-open >= worthDropping && t.src[comma] == ',' {
			*at, nodes[open].escaped = progress{pos: comma, count: open + 1, open: open * size}, true
			return true
		}
	}
	return false
}
