package usage

import (
	"iter"
	"slices"

	"github.com/cstream/cstream/dedup"
)

// A Ledger makes one PricedRun of each run, however many copies of the run's log it is given. A
// truncated copy adds nothing if another input has the whole run. The zero value is ready to use.
type Ledger struct {
	Prices Prices
	// Skipped counts the duplicates that were left out.
	Skipped int

	duplicates duplicates

	queue []entry // an undecided run, and the runs that came after it
	late  []entry // undecided runs that were moved out of a full queue
	ready []PricedRun
}

type entry struct {
	PricedRun
	// undecided is set if a later input may show that the run is a truncated copy.
	undecided bool
}

// maxQueue limits how many runs are held back behind an undecided run to keep them in order.
const maxQueue = 1000

// Records yields each run in events as it ends, without duplicates. It calls Add for each RunEnded
// event, and Flush at the end.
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
// known not to be duplicates. The slice is valid until the next call.
//
// A run that may prove to be a truncated copy of a run in a later input is held back until Flush. To
// keep the runs in order, up to 1,000 later runs are held back with it.
func (l *Ledger) Add(run *dedup.Run, t *dedup.Transcript) []PricedRun {
	l.duplicates.remember(run)
	e := entry{l.Prices.Price(run), run.Input.HasNext && mayBeTruncated(run)}
	e.Transcript = t
	if e.undecided || l.admit(&e) {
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

// Flush returns the waiting runs that are not duplicates. Call it once all inputs have ended.
func (l *Ledger) Flush() (runs []PricedRun) {
	for _, e := range slices.Concat(l.late, l.queue) {
		if !e.undecided || l.admit(&e) {
			runs = append(runs, e.PricedRun)
		}
	}
	l.late, l.queue = nil, nil
	return runs
}

// admit reports whether a run is to be counted. It adds a duplicate to Skipped, and clears tokens
// that another input counts.
func (l *Ledger) admit(e *entry) bool {
	if l.duplicates.isDuplicate(e.Run) {
		l.Skipped++
		return false
	}
	if l.duplicates.isCountedBySecondHalf(e.Run) {
		e.PricedRun = PricedRun{Run: e.Run, Transcript: e.Transcript}
	}
	return true
}
