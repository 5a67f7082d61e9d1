package loop

import (
	"cmp"
	"iter"
)

// A Feed hands items, one at a time, to a function that ranges over them. It lets a
// handler use the library's iterators.
type Feed[T any] struct {
	consume func(iter.Seq[T]) error
	item    T
	err     error

	resume func() (struct{}, bool)
	stop   func()
}

// NewFeed returns a Feed for consume. Call Start, then Add for each item, and End.
func NewFeed[T any](consume func(iter.Seq[T]) error) *Feed[T] { return &Feed[T]{consume: consume} }

// Start runs the function until it asks for the first item.
func (f *Feed[T]) Start() error {
	f.resume, f.stop = iter.Pull(func(ask func(struct{}) bool) {
		f.err = f.consume(func(yield func(T) bool) {
			for ask(struct{}{}) && yield(f.item) {
				continue
			}
		})
	})
	return f.run()
}

// Add gives the function an item, and runs it until it asks for the next. If it
// returns instead, Add returns its error or ErrDone.
func (f *Feed[T]) Add(item T) error {
	f.item = item
	return f.run()
}

func (f *Feed[T]) run() error {
	if _, asks := f.resume(); !asks {
		return cmp.Or(f.err, ErrDone)
	}
	return nil
}

// End tells the function that there are no more items, and returns what it returns.
func (f *Feed[T]) End() error {
	f.stop()
	return f.err
}
