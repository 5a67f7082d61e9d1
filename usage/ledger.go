package usage

import (
	"iter"
	"slices"

	"github.com/cstream/cstream/dedup"
)

// A Ledger makes one PricedRun of each run, however many copies of its log it
// meets. The first or last part of a log adds nothing if another input has the
// whole. The zero value is ready to use.
type Ledger struct {
	Prices Prices
	// Skipped counts the copies.
	Skipped int

	copies copies

	queue []entry // a run that may be a part, and those that have come since
	late  []entry // such runs that have lost their place in the queue
}

type entry struct {
	PricedRun
	undecided bool
}

// maxQueue bounds the records that wait only to stay in order.
const maxQueue = 1000

// Records yields a PricedRun as each run ends. One that may yet prove to be a part
// of a run in a later input waits for the end, and so do those after it, up to
// 1,000 of them.
func (l *Ledger) Records(events iter.Seq[*dedup.Event]) iter.Seq[PricedRun] {
	return func(yield func(PricedRun) bool) {
		for ev := range events {
			if ev.Kind != dedup.RunEnded {
				continue
			}
			l.add(ev)
			if len(l.queue) > 0 && (!l.queue[0].undecided || len(l.queue) > maxQueue) && !l.release(yield) {
				return
			}
		}
		for _, e := range slices.Concat(l.late, l.queue) {
			if (!e.undecided || l.counts(e)) && !yield(e.PricedRun) {
				return
			}
		}
		l.late, l.queue = nil, nil
	}
}

func (l *Ledger) add(ended *dedup.Event) {
	run := ended.Run
	l.copies.note(run)
	e := entry{l.Prices.Price(run), run.Input.HasNext && mayBePart(run)}
	e.Transcript = ended.Transcript
	if e.undecided || l.counts(e) {
		l.queue = append(l.queue, e)
	}
}

func (l *Ledger) counts(e entry) bool {
	if l.copies.isCopy(e.Run) {
		l.Skipped++
		return false
	}
	return true
}

// release empties the queue, and reports whether the loop goes on.
func (l *Ledger) release(yield func(PricedRun) bool) bool {
	queue := l.queue
	l.queue = l.queue[:0]
	for _, e := range queue {
		if e.undecided {
			l.late = append(l.late, e)
		} else if !yield(e.PricedRun) {
			return false
		}
	}
	return true
}
