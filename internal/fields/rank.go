package fields

import "slices"

// An Order says how to sort items, and how many to keep.
type Order struct {
	Field   string // the field to sort by, largest or latest first and null last; if empty, no sorting
	Reverse bool   // the smallest or earliest comes first, and null still last
	Top     int    // how many to keep; 0 keeps all
}

// A Ranking puts items in an Order. The zero value passes on every item.
type Ranking[T any] struct {
	Order
	By func(T) Value // returns an item's value of Field; if nil, no sorting

	passed int
	held   []ranked[T] // if Top is set, at most 2*Top items
}

type ranked[T any] struct {
	item T
	key  Value
}

// Ranking returns a Ranking of the table's items. If the table lacks the field, the items keep their
// order.
func (t Table[T]) Ranking(order Order) Ranking[T] {
	r := Ranking[T]{Order: order}
	for _, f := range t.Pick(order.Field) {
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
	slices.SortStableFunc(r.held, func(a, b ranked[T]) int {
		if r.Reverse && a.key.known && b.key.known {
			return a.key.compare(b.key)
		}
		return b.key.compare(a.key)
	})
	if r.Top > 0 && len(r.held) > r.Top {
		r.held = slices.Delete(r.held, r.Top, len(r.held))
	}
}
