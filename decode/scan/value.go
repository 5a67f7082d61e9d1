package scan

import "iter"

// A Value is a part of a Tree. The zero Value is absent. Asking a Value for what
// it is not gives a zero result, so lookups can be chained without checks.
type Value struct {
	t *Tree
	i uint32
}

// first returns the value's first byte, or 0 if it is absent.
func (v Value) first() byte {
	if v.t == nil {
		return 0
	}
	return v.t.s.src[v.t.nodes[v.i].start]
}

// Present reports whether the value is there, even as null.
func (v Value) Present() bool { return v.t != nil }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.t == nil || v.first() == 'n' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.first() == 't' }

// IsFalse reports whether the value is false.
func (v Value) IsFalse() bool { return v.first() == 'f' }

// Is reports whether the value is the given string.
func (v Value) Is(text string) bool { return v.IsString() && string(v.Text()) == text }

// Or returns v, unless that is absent, null or "".
func (v Value) Or(other Value) Value {
	if v.IsNull() || string(v.JSON()) == `""` && !other.IsNull() {
		return other
	}
	return v
}

// JSON returns the value as it stands in the text, or nil if it is absent.
func (v Value) JSON() []byte {
	if v.t == nil {
		return nil
	}
	n := &v.t.nodes[v.i]
	return v.t.s.src[n.start:n.end]
}

// Raw is JSON, except that it returns nil for null too.
func (v Value) Raw() []byte {
	if v.IsNull() {
		return nil
	}
	return v.JSON()
}

// Quoted returns a string with its escapes still in place, or else nil.
func (v Value) Quoted() Quoted {
	src := v.JSON()
	if len(src) == 0 || src[0] != '"' {
		return nil
	}
	return src[1 : len(src)-1]
}

// Text returns a string unescaped, or else nil. It is on loan until Recycle.
func (v Value) Text() []byte {
	if v.t == nil {
		return nil
	}
	return v.t.s.Unquote(v.Quoted())
}

// String returns a string unescaped, or else "".
func (v Value) String() string { return v.Quoted().String() }

// Int returns the value if it is a whole number, as Scanner.Int does.
func (v Value) Int() (n int64, ok bool) {
	if v.t == nil {
		return 0, false
	}
	s := Scanner{src: v.JSON()}
	return s.Int()
}

// Get returns an object's member. Of two with one key it returns the last.
func (v Value) Get(key string) (member Value) {
	if !v.IsObject() {
		return Value{}
	}
	t := v.t
	nodes := t.nodes[:t.nodes[v.i].next]
	for i := v.i + 1; int(i) < len(nodes); i = nodes[i].next {
		n := &nodes[i]
		if (int(n.keyEnd-n.key) == len(key) || t.escapedKeys) && string(t.keyOf(n)) == key {
			member = Value{t, i}
		}
	}
	return member
}

func (t *Tree) keyOf(n *node) []byte {
	key := t.s.src[n.key:n.keyEnd]
	if t.escapedKeys {
		return t.s.Unquote(key)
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
		for i := v.i + 1; i < t.nodes[v.i].next && yield(t.keyOf(&t.nodes[i]), Value{t, i}); {
			i = t.nodes[i].next
		}
	}
}

// Elements yields an array's elements.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i, end := v.elementNodes(); i < end && yield(Value{v.t, i}); {
			i = v.t.nodes[i].next
		}
	}
}

// elementNodes returns the range of nodes that an array's elements fill. It
// makes them first if the array was too large to be indexed.
func (v Value) elementNodes() (first, end uint32) {
	if !v.IsArray() {
		return 0, 0
	}
	t, array := v.t, v.t.nodes[v.i]
	if array.next > v.i+1 {
		return v.i + 1, array.next
	}
	first = uint32(len(t.nodes))
	for i := t.skipSpace(int(array.start) + 1); i < int(array.end)-1; i = t.skipSpace(i) + 1 {
		i, _ = t.index(i) // it has been validated
	}
	return first, uint32(len(t.nodes))
}
