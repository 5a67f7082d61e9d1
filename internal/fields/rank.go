package fields

import "slices"

// A Ranking sorts items by a field, and keeps the first few. The zero value passes on every item.
type Ranking[T any] struct {
	By  func(T) Value // the largest or latest comes first, and null last; nil keeps the order
	Top int           // how many to keep; 0 keeps all

	passed int
	held   []ranked[T] // with a Top, at most twice that many
}

type ranked[T any] struct {
	item T
	key  Value
}

// Ranking returns a Ranking that sorts by the named field and keeps top items. If the table has no
// such field, the items keep their order.
func (t Table[T]) Ranking(field string, top int) Ranking[T] {
	r := Ranking[T]{Top: top}
	for _, f := range t.Pick(field) {
		r.By = f.Get
	}
	return r
}

// Add adds an item, and reports whether the caller can output it at once. If not, the item is
// either dropped or held for Flush.
func (r *Ranking[T]) Add(item T) bool {
	if r.By == nil {
		r.passed++
		return r.Top == 0 || r.passed <= r.Top
	}
	r.held = append(r.held, ranked[T]{item, r.By(item)})
	if r.Top > 0 && len(r.held)/2 >= r.Top {
		r.sortAndTrim()
	}
	return false
}

// Flush returns the items that were held, in sorted order.
func (r *Ranking[T]) Flush() (items []T) {
	r.sortAndTrim()
	for _, held := range r.held {
		items = append(items, held.item)
	}
	r.held = nil
	return items
}

func (r *Ranking[T]) sortAndTrim() {
	slices.SortStableFunc(r.held, func(a, b ranked[T]) int { return b.key.compare(a.key) })
	if r.Top > 0 && len(r.held) > r.Top {
		r.held = slices.Delete(r.held, r.Top, len(r.held))
	}
}
