package rawjson

import (
	"iter"
	"slices"
)

// A Value is a part of a Tree. The zero Value is absent. A method that does not apply to the
// Value's type returns a zero result, so lookups can be chained without checks.
type Value struct {
	t        *Tree
	i        uint32
	first    byte   // the first byte of its JSON, or 0 if it is absent
	keySizes uint32 // a copy of the node's keySizes
}

// at returns the value of a node.
func (t *Tree) at(i uint32) Value {
	n := &t.nodes[i]
	return Value{t, i, n.first, n.keySizes}
}

// Present reports whether the value is there, even as null.
func (v Value) Present() bool { return v.t != nil }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.first == 0 || v.first == 'n' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first == '"' }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.first == 't' }

// IsFalse reports whether the value is false.
func (v Value) IsFalse() bool { return v.first == 'f' }

// Is reports whether the value is the given string.
func (v Value) Is(text string) bool { return v.IsString() && string(v.Text()) == text }

// Or returns other if v is absent or null, or if v is "" and other is neither absent nor null.
// Otherwise it returns v.
func (v Value) Or(other Value) Value {
	if v.IsNull() || string(v.JSON()) == `""` && !other.IsNull() {
		return other
	}
	return v
}

// JSON returns the value as it is written in the text, or nil if it is absent.
func (v Value) JSON() []byte {
	if v.t == nil {
		return nil
	}
	n := &v.t.nodes[v.i]
	return v.t.src[n.start:n.end]
}

// Raw is like JSON, but returns nil for null too.
func (v Value) Raw() []byte {
	if v.IsNull() {
		return nil
	}
	return v.JSON()
}

// Quoted returns a string with its escapes still in place, or else nil.
func (v Value) Quoted() Quoted {
	if !v.IsString() {
		return nil
	}
	n := &v.t.nodes[v.i]
	return v.t.src[n.start+1 : n.end-1]
}

// Text returns a string unescaped, or else nil. The result is valid until Tree.Recycle.
func (v Value) Text() []byte {
	q := v.Quoted()
	if q == nil || !v.t.nodes[v.i].needsRescan {
		return q
	}
	return v.t.Unquote(q)
}

// String returns a string unescaped, or else "".
func (v Value) String() string { return v.Quoted().String() }

// Get returns the object's member with the given key. If the key is duplicated, the last
// member wins.
func (v Value) Get(key string) (member Value) {
	if v.keySizes&(1<<(len(key)&31)) != 0 { // this check is inlined, so most absent keys cost no call
		member = v.find(key)
	}
	return
}

func (v Value) find(key string) (member Value) {
	t := v.t
	for i, nodes := uint(v.i)+1, t.nodes[:t.nodes[v.i].next]; i < uint(len(nodes)); i = uint(nodes[i].next) {
		if n := &nodes[i]; (int(n.keyEnd-n.key) == len(key) || t.hasEscapedKey) && string(t.keyOf(n)) == key {
			member = Value{t, uint32(i), n.first, n.keySizes}
		}
	}
	return member
}

func (t *Tree) keyOf(n *node) []byte {
	key := t.src[n.key:n.keyEnd]
	if t.hasEscapedKey {
		return t.Unquote(key)
	}
	return key
}

// Members yields an object's keys, unescaped, and their values.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if !v.IsObject() {
			return
		}
		t := v.t
		for i := v.i + 1; i < t.nodes[v.i].next && yield(t.keyOf(&t.nodes[i]), t.at(i)); {
			i = t.nodes[i].next
		}
	}
}

// AppendMembers appends an object's members to list. It appends nothing if the object has more
// than limit members.
func (v Value) AppendMembers(list []Member, limit int) []Member {
	if !v.IsObject() {
		return list
	}
	t, first := v.t, len(list)
	for i, nodes := uint(v.i)+1, t.nodes[:t.nodes[v.i].next]; i < uint(len(nodes)); i = uint(nodes[i].next) {
		if len(list)-first == limit {
			return list[:first]
		}
		list = slices.Grow(list, 1)[:len(list)+1]
		m, n := &list[len(list)-1], &nodes[i]
		m.Key, m.Value = t.keyOf(n), t.src[n.start:n.end]
	}
	return list
}

// Elements yields an array's elements.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i, end := v.elementNodes(); i < end && yield(v.t.at(i)); {
			i = v.t.nodes[i].next
		}
	}
}

// elementNodes returns the range of nodes that holds an array's elements. If some elements
// were not indexed, it indexes the array again first.
func (v Value) elementNodes() (first, end uint32) {
	if !v.IsArray() {
		return 0, 0
	}
	t, array := v.t, &v.t.nodes[v.i]
	if array.needsRescan {
		again := t.count
		t.index(int(array.start), true)
		return again + 1, t.count
	}
	return v.i + 1, array.next
}

// A Member is one key of an object, unescaped, with its value as JSON.
type Member = struct{ Key, Value []byte }
