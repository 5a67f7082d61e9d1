package rawjson

import "math"

// The methods in this file pass a part of the text as those of Text do, and add its nodes.

// Arrays hold what is long, such as the matches of a search, and what is seldom read. So their
// elements are only validated in a large index, or deep in a value. Elements indexes them
// if it is called.
const (
	maxNodes      = 1 << 12
	maxArrayDepth = 3
)

// pass is the state of the indexing of one value.
type pass struct {
	isWhole bool // it leaves out no elements
	depth   int
	isFull  bool // it has run out of nodes
}

// index adds the nodes of a value, and passes the white space around it. The nodes must
// not move during a pass, so one that runs out of them is made again.
func (t *Tree) index(i int, isWhole bool) (end int) {
	for first := t.count; ; t.count = first {
		t.pass = pass{isWhole: isWhole}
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

// add returns the next node, whose fields are left to the caller, or nil if there is none.
func (t *Tree) add() *node {
	at := int(t.count)
	if at >= len(t.nodes) {
		t.isFull = true
		return nil
	}
	t.count++
	return &t.nodes[at]
}

// value fills in the newest node.
func (t *Tree) value(n *node, i int) int {
	c := byteAt(t.src, i)
	if c <= ' ' {
		i = t.SkipSpace(i)
		c = byteAt(t.src, i)
	}
	n.start, n.keySizes, n.first, n.isRough = uint32(i), 0, c, false
	switch {
	case c == '"':
		end := t.plainEnd(i)
		if n.isRough = !t.has(end, '"'); n.isRough {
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

// members is where most of cstream's time is spent. It calls nothing for a member as
// agents write most: a short key and a short string, with no escapes and no white space.
func (t *Tree) members(object *node, i int) int {
	for ; ; i++ {
		key, keyEnd := i+1, t.plainEnd(i)
		if t.has(keyEnd, '"') && t.has(keyEnd+1, ':') {
			i = keyEnd + len(`":`)
		} else if key, keyEnd, i = t.skipKey(i); t.marks.Special.Next(key) < keyEnd {
			t.hasEscapedKey, object.keySizes = true, math.MaxUint32 // with escapes, its size is not known
		}
		n := t.add()
		if n == nil {
			return t.Unexpected(i)
		}
		n.key, n.keyEnd = uint32(key), uint32(keyEnd)
		object.keySizes |= 1 << ((keyEnd - key) & 31)

		if end := t.plainEnd(i); t.has(end, '"') {
			n.start, n.end, n.next, n.keySizes, n.first, n.isRough = uint32(i), uint32(end+1), t.count, 0, '"', false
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
		if !t.isWhole && (t.count > maxNodes || t.depth > maxArrayDepth) {
			array.isRough = true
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
