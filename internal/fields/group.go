package fields

import (
	"maps"
	"slices"
)

// A Grouping sorts items of type T into groups, each with a sum of type S.
type Grouping[T, S any] struct {
	Keys      Table[T] // items with equal values in these fields form one group
	NullFirst bool     // groups with a null key come first, rather than last

	groups map[string]*Group[S]
	id     []byte
}

// A Group holds the sum of the items that have the same keys.
type Group[S any] struct {
	Sum  S
	keys []Value
}

// Add returns the sum of an item's group, for the caller to add the item to.
func (g *Grouping[T, S]) Add(item T) *S {
	g.id = g.Keys.AppendJSON(g.id[:0], item)
	group := g.groups[string(g.id)]
	if group == nil {
		group = new(Group[S])
		for _, key := range g.Keys {
			group.keys = append(group.keys, key.Get(item))
		}
		if g.groups == nil {
			g.groups = map[string]*Group[S]{}
		}
		g.groups[string(g.id)] = group
	}
	return &group.Sum
}

// Flush returns the groups, sorted by their keys. Without keys there is always one group, even if
// no item was added.
func (g *Grouping[T, S]) Flush() []*Group[S] {
	if len(g.Keys) == 0 && len(g.groups) == 0 {
		return []*Group[S]{{}}
	}
	compare := func(a, b Value) int {
		if a.known != b.known && !g.NullFirst {
			return b.compare(a)
		}
		return a.compare(b)
	}
	return slices.SortedFunc(maps.Values(g.groups), func(a, b *Group[S]) int { return slices.CompareFunc(a.keys, b.keys, compare) })
}

// OfGroups returns the fields of a group's record: its keys, and then its sums.
func OfGroups[T, S any](keys Table[T], sums Table[*S]) (t Table[*Group[S]]) {
	for i, key := range keys {
		t = append(t, Field[*Group[S]]{key.Name, key.Title, key.Kind, func(g *Group[S]) Value { return g.keys[i] }, key.Words})
	}
	return append(t, Via(sums, func(g *Group[S]) *S { return &g.Sum })...)
}
