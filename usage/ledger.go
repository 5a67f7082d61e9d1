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
	ready []PricedRun
}

type entry struct {
	PricedRun
	undecided bool
}

// maxQueue bounds the records that wait only to stay in order.
const maxQueue = 1000

// Records yields each run that counts, as it ends. It is Add and Flush for a stream of events.
func (l *Ledger) Records(events iter.Seq[*dedup.Event]) iter.Seq[PricedRun] {
	return func(yield func(PricedRun) bool) {
		for ev := range events {
			if ev.Kind != dedup.RunEnded {
				continue
			}
			for _, r := range l.Add(ev.Run, ev.Transcript) {
				if !yield(r) {
					return
				}
			}
		}
		for _, r := range l.Flush() {
			if !yield(r) {
				return
			}
		}
	}
}

// Add takes a run that has ended, with its transcript or nil. It returns the runs that are now
// known to count, in a slice that is on loan until the next call.
//
// A run that may prove to be a truncated copy of a run in a later input waits for Flush. To stay
// in order, up to 1,000 of the runs after it wait too.
func (l *Ledger) Add(run *dedup.Run, t *dedup.Transcript) []PricedRun {
	l.copies.note(run)
	e := entry{l.Prices.Price(run), run.Input.HasNext && mayBePart(run)}
	e.Transcript = t
	if e.undecided || l.counts(e) {
		l.queue = append(l.queue, e)
	}
	if len(l.queue) == 0 || l.queue[0].undecided && len(l.queue) <= maxQueue {
		return nil
	}
	l.ready = l.ready[:0]
	for _, e := range l.queue {
		if e.undecided {
			l.late = append(l.late, e)
		} else {
			l.ready = append(l.ready, e.PricedRun)
		}
	}
	l.queue = l.queue[:0]
	return l.ready
}

// Flush returns the runs that have waited and that count, once all inputs have ended.
func (l *Ledger) Flush() (runs []PricedRun) {
	for _, e := range slices.Concat(l.late, l.queue) {
		if !e.undecided || l.counts(e) {
			runs = append(runs, e.PricedRun)
		}
	}
	l.late, l.queue = nil, nil
	return runs
}

func (l *Ledger) counts(e entry) bool {
	if l.copies.isCopy(e.Run) {
		l.Skipped++
		return false
	}
	return true
}
