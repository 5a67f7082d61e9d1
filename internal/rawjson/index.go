package rawjson

import "math"

// The methods in this file take the place where a part of the text starts, and return the
// place after it. After a fault that is past the end of the text, where the next test of
// a byte fails too. They must agree with scan.Scanner.

func (t *Tree) fault() int { return len(t.src) + 1 }

// pass is the state of the indexing of one value.
type pass struct {
	oneLine     bool   // a newline ends the text
	maxElements uint32 // the most nodes that an array keeps
	depth       int
	isFull      bool // it has run out of nodes
}

// maxElements keeps the index of a long array small. Past it the elements are only
// validated, and Elements indexes them when it is called.
const maxElements = 1 << 12

// index adds the nodes of a value, and passes the white space around it. The nodes must
// not move during a pass, so one that runs out of them is made again.
func (t *Tree) index(i int, p pass) (end int) {
	for first := t.count; ; t.count = first {
		t.pass = p
		if n := t.add(); n != nil {
			end = t.skipSpace(t.value(n, i))
		}
		if !t.isFull {
			t.isIrregular = t.isIrregular || t.count > math.MaxUint16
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
	src := t.src
	c := byteAt(src, i)
	n.start, n.next, n.keySizes, n.first, n.isRough = uint32(i), t.count, 0, c, false
	switch {
	case c == '{':
		return t.object(n, i)
	case c == '[':
		return t.array(n, i)
	case c == '"':
		if i = t.marks.Special.Near(i + 1); byteAt(src, i) != '"' {
			return t.roughString(n)
		}
		i++
	case '1' <= c && c <= '9':
		for i++; isDigit(byteAt(src, i)); {
			i++
		}
		if c := byteAt(src, i); c == '.' || c|0x20 == 'e' {
			return t.scalar(n)
		}
	case c > ' ':
		return t.scalar(n)
	case t.skipSpace(i) > i:
		return t.value(n, t.skipSpace(i))
	default:
		return t.fault()
	}
	n.end = uint32(i)
	return i
}

// roughString fills in the end of a string that is long or has escapes.
func (t *Tree) roughString(n *node) int {
	end, err := t.StringEnd(int(n.start))
	if err != nil {
		return t.fault()
	}
	n.end, n.isRough = uint32(end), true
	return end
}

func (t *Tree) scalar(n *node) int {
	end, err := ScalarEnd(t.src, int(n.start))
	if err != nil {
		return t.fault()
	}
	n.end = uint32(end)
	return end
}

// object is where most of cstream's time is spent. It calls nothing for a member as
// agents write most: a short key and a short string, with no escapes and no white space.
func (t *Tree) object(object *node, i int) int {
	if t.depth++; t.depth > MaxDepth {
		return t.fault()
	}
	parent := t.count - 1
	if i = t.skipSpace(i + 1); byteAt(t.src, i) == '}' {
		return t.close(object, i)
	}
	for byteAt(t.src, i) == '"' {
		key := i + 1
		keyEnd := t.marks.Special.Near(key)
		if i = keyEnd + 2; byteAt(t.src, keyEnd) != '"' || byteAt(t.src, keyEnd+1) != ':' {
			keyEnd, i = t.roughKey(object, key)
		}
		n, slot := t.add(), &t.latest[slotOf(parent, keyEnd-key)]
		if n == nil {
			break
		}
		n.key, n.keyEnd, n.parent = uint32(key), uint32(keyEnd), uint16(parent)
		n.sameSlot, *slot = *slot, uint16(t.count-1)
		object.keySizes |= 1 << ((keyEnd - key) & 31)

		if byteAt(t.src, i) != '"' {
			i = t.value(n, i)
		} else if end := t.marks.Special.Near(i + 1); byteAt(t.src, end) == '"' {
			n.start, n.end, n.next, n.keySizes, n.first, n.isRough = uint32(i), uint32(end+1), t.count, 0, '"', false
			i = end + 1
		} else {
			i = t.value(n, i)
		}

		if byteAt(t.src, i) != ',' {
			if i = t.skipSpace(i); byteAt(t.src, i) == '}' {
				return t.close(object, i)
			} else if byteAt(t.src, i) != ',' {
				break
			}
		}
		if i++; byteAt(t.src, i) != '"' {
			i = t.skipSpace(i)
		}
	}
	return t.fault()
}

// roughKey passes the rest of a key, and its colon.
func (t *Tree) roughKey(object *node, key int) (keyEnd, end int) {
	end, err := t.StringEnd(key - 1)
	colon := t.skipSpace(end)
	if err != nil || byteAt(t.src, colon) != ':' {
		return key, t.fault()
	}
	if t.marks.Special.Next(key) < end-1 { // it has escapes, so its size is not known
		t.isIrregular, object.keySizes = true, math.MaxUint32
	}
	return end - 1, colon + 1
}

func (t *Tree) array(array *node, i int) int {
	if t.depth++; t.depth > MaxDepth {
		return t.fault()
	}
	if i = t.skipSpace(i + 1); byteAt(t.src, i) == ']' {
		return t.close(array, i)
	}
	for first := t.count; ; i++ {
		n := t.add()
		if n == nil {
			return t.fault()
		}
		n.parent = uint16(first - 1)
		i = t.skipSpace(t.value(n, i))
		if array.isRough || t.count-first > t.maxElements {
			t.count, array.isRough, t.isIrregular = first, true, true
		}
		if byteAt(t.src, i) == ']' {
			return t.close(array, i)
		} else if byteAt(t.src, i) != ',' {
			return t.fault()
		}
	}
}

// close passes the last bracket of an array or object.
func (t *Tree) close(n *node, i int) int {
	t.depth--
	n.end, n.next = uint32(i+1), t.count
	return i + 1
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
