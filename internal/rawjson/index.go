package rawjson

import "math"

// The methods in this file validate a part of the text and add its nodes to the index. They take and
// return offsets in the same way as the methods of Text.

// Arrays, such as the matches of a search, tend to be long and are seldom read. Their elements are
// therefore validated but not indexed once the index has more than maxNodes nodes, or at a depth
// beyond maxArrayDepth. Value.Elements indexes such an array on demand.
const (
	maxNodes      = 1 << 12
	maxArrayDepth = 3
)

// indexState is the state of one call of index.
type indexState struct {
	allElements bool // index every array element, ignoring the limits above
	depth       int
	isFull      bool // the nodes slice has run out of space
}

// index adds the nodes of the value at i, and returns the offset after any white space that
// follows the value. The nodes must not move while a value is being indexed, so if they run
// out, index grows the slice and starts again.
func (t *Tree) index(i int, allElements bool) (end int) {
	for first := t.count; ; t.count = first {
		t.indexState = indexState{allElements: allElements}
		if n := t.add(); n != nil {
			end = t.SkipSpace(t.value(n, i))
		}
		if !t.isFull {
			return end
		}
		nodes := make([]node, max(4*len(t.nodes), min(len(t.src)/16, 256)+4))
		copy(nodes, t.nodes[:first])
		t.nodes = nodes
	}
}

// add returns the next free node, or nil if there is none. The caller must set its fields.
func (t *Tree) add() *node {
	at := int(t.count)
	if at >= len(t.nodes) {
		t.isFull = true
		return nil
	}
	t.count++
	return &t.nodes[at]
}

// value indexes the value at i into n, which must be the newest node.
func (t *Tree) value(n *node, i int) int {
	c := byteAt(t.src, i)
	if c <= ' ' {
		i = t.SkipSpace(i)
		c = byteAt(t.src, i)
	}
	n.start, n.keySizes, n.first, n.needsRescan = uint32(i), 0, c, false
	switch {
	case c == '"':
		end := t.plainEnd(i)
		if n.needsRescan = !t.has(end, '"'); n.needsRescan {
			i = t.SkipString(i)
		} else {
			i = end + 1
		}
	case c != '{' && c != '[':
		i = t.skipScalar(i)
	case t.depth == MaxDepth:
		return t.fail(ErrTooDeep)
	default:
		t.depth++
		if i = t.SkipSpace(i + 1); t.has(i, closerOf(c)) {
			i++
		} else if c == '{' {
			i = t.members(n, i)
		} else {
			i = t.elements(n, i)
		}
		t.depth--
	}
	n.end, n.next = uint32(i), t.count
	return i
}

// members indexes an object's members. Most of cstream's time is spent here, so it makes no
// function call for the commonest kind of member: a short key and a short string, with no
// escapes and no white space.
func (t *Tree) members(object *node, i int) int {
	for ; ; i++ {
		key, keyEnd := i+1, t.plainEnd(i)
		if t.has(keyEnd, '"') && t.has(keyEnd+1, ':') {
			i = keyEnd + len(`":`)
		} else if key, keyEnd, i = t.skipKey(i); t.marks.Special.Next(key) < keyEnd {
			t.hasEscapedKey, object.keySizes = true, math.MaxUint32 // the key's unescaped size is unknown, so allow every size
		}
		n := t.add()
		if n == nil {
			return t.Unexpected(i)
		}
		n.key, n.keyEnd = uint32(key), uint32(keyEnd)
		object.keySizes |= 1 << ((keyEnd - key) & 31)

		if end := t.plainEnd(i); t.has(end, '"') {
			n.start, n.end, n.next, n.keySizes, n.first, n.needsRescan = uint32(i), uint32(end+1), t.count, 0, '"', false
			i = end + 1
		} else {
			i = t.value(n, i)
		}

		if t.has(i, ',') {
			continue
		}
		if i = t.SkipSpace(i); t.has(i, '}') {
			return i + 1
		} else if !t.has(i, ',') {
			return t.Unexpected(i)
		}
	}
}

func (t *Tree) elements(array *node, i int) int {
	for ; ; i++ {
		if !t.allElements && (t.count > maxNodes || t.depth > maxArrayDepth) {
			array.needsRescan = true
			return t.skipItems(i, t.depth, '[')
		}
		n := t.add()
		if n == nil {
			return t.Unexpected(i)
		}
		if i = t.SkipSpace(t.value(n, i)); t.has(i, ']') {
			return i + 1
		} else if !t.has(i, ',') {
			return t.Unexpected(i)
		}
	}
}
