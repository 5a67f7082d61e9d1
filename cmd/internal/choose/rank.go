package choose

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/internal/rawjson"
)

// A Ranking orders runs or groups by a field of their records. The zero value
// changes nothing.
type Ranking struct {
	Field string // the largest or latest comes first, and unknown last
	Top   int    // how many to keep; 0 is all
}

// Rank yields the first items by r. With a Top it holds no more than twice that many.
func Rank[T any](r Ranking, items iter.Seq[T], recordOf func(*record.Maker, T) decode.Value) iter.Seq[T] {
	if r.Field == "" {
		return first(r.Top, items)
	}
	type ranked struct {
		item T
		key  key
	}
	return func(yield func(T) bool) {
		var maker record.Maker
		var tree rawjson.Tree
		var best []ranked
		trim := func() {
			slices.SortStableFunc(best, func(a, b ranked) int { return b.key.compare(a.key) })
			if r.Top > 0 && len(best) > r.Top {
				best = slices.Delete(best, r.Top, len(best))
			}
		}
		for item := range items {
			tree.Recycle()
			best = append(best, ranked{item, keyOf(tree.Parse(recordOf(&maker, item).JSON).Get(r.Field))})
			if r.Top > 0 && len(best)/2 >= r.Top {
				trim()
			}
		}
		trim()
		for _, b := range best {
			if !yield(b.item) {
				return
			}
		}
	}
}

// first reads on past the first n items, so that the whole input is judged.
func first[T any](n int, items iter.Seq[T]) iter.Seq[T] {
	if n == 0 {
		return items
	}
	return func(yield func(T) bool) {
		seen := 0
		for item := range items {
			seen++
			if seen <= n && !yield(item) {
				return
			}
		}
	}
}

// A key is a field's value: a number, a list's length, or text. Times sort as text.
type key struct {
	known  int // 1 or 0
	number float64
	text   string
}

func keyOf(v rawjson.Value) key {
	if v.IsNull() {
		return key{}
	}
	k := key{known: 1, text: v.String()}
	if !v.IsString() && !v.IsArray() {
		k.number, _ = strconv.ParseFloat(string(v.JSON()), 64) // it is a number of our own
	}
	for range v.Elements() {
		k.number++
	}
	return k
}

func (k key) compare(other key) int {
	return cmp.Or(k.known-other.known, cmp.Compare(k.number, other.number), cmp.Compare(k.text, other.text))
}
