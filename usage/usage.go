// Package usage accounts for runs: their tokens, time and cost, one by one or
// in groups. Sums are exact, and what is unknown stays unknown.
package usage

import (
	"hash/maphash"
	"iter"
	"math/big"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Tokens are the counts of one run. Input is net of cache.
type Tokens struct {
	Input, Output, CacheRead, CacheWrite int64
	Reasoning                            decode.Int // not part of Total
}

// Cached returns the tokens read from and written to the cache.
func (t Tokens) Cached() int64 { return t.CacheRead + t.CacheWrite }

// Total returns the sum of the four counters.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.Cached() }

// TokensOf returns the counts of a run that has ended, or nil if they are not
// known. It reports whether the reason is a malformed usage block.
func TokensOf(r *dedup.Run) (t *Tokens, malformed bool) {
	u := &r.Usage
	if r.Status != dedup.RunSuccess || u.Raw == nil {
		return nil, false
	}
	if !u.Input.Known || !u.Output.Known || !u.CacheRead.Known || !u.CacheWrite.Known {
		return nil, true
	}
	t = &Tokens{u.Input.Value, u.Output.Value, u.CacheRead.Value, u.CacheWrite.Value, u.Reasoning}
	if t.Total() == 0 {
		return nil, false // no run is free, so nothing was counted
	}
	return t, false
}

// A Record is what one run used. It is safe to keep.
type Record struct {
	*dedup.Run
	Tokens *Tokens  // nil if unknown
	Cost   *big.Rat // in dollars; nil if unknown
}

// A Ledger makes one Record of each run, however many copies of its log it
// meets. The zero value is ready to use.
type Ledger struct {
	Prices Prices
	// Malformed, if set, is called for a run whose usage block cannot be read.
	Malformed func(*dedup.Run)
	// Skipped counts the runs that had been seen before.
	Skipped int

	seen map[uint64]struct{}
	seed maphash.Seed
}

// Records yields a Record as each run ends.
func (l *Ledger) Records(events iter.Seq[*dedup.Event]) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for ev := range events {
			if ev.Kind == dedup.RunEnded && l.isNew(ev.Run) && !yield(l.record(ev.Run)) {
				return
			}
		}
	}
}

func (l *Ledger) record(r *dedup.Run) Record {
	tokens, malformed := TokensOf(r)
	if malformed && l.Malformed != nil {
		l.Malformed(r)
	}
	return Record{Run: r, Tokens: tokens, Cost: l.Prices.Cost(r.Model, tokens)}
}

// identity is what two copies of a run share and two runs do not.
type identity struct {
	session, request string
	status           dedup.RunStatus
	numbers          [5]decode.Int
}

func identify(r *dedup.Run) identity {
	if u := &r.Usage; r.Status != dedup.RunUnfinished {
		return identity{r.SessionID, r.RequestID, r.Status, [5]decode.Int{r.Duration, u.Input, u.Output, u.CacheRead, u.CacheWrite}}
	}
	// With no result, the run's times tell it apart, or failing those its place.
	place := r.StartedAt.Or(decode.Int{Value: int64(r.Line)})
	return identity{session: r.SessionID, numbers: [5]decode.Int{place, r.LastAt, {Value: int64(r.Events)}}}
}

func (l *Ledger) isNew(r *dedup.Run) bool {
	if l.seen == nil {
		l.seen, l.seed = map[uint64]struct{}{}, maphash.MakeSeed()
	}
	key := maphash.Comparable(l.seed, identify(r))
	if _, ok := l.seen[key]; ok {
		l.Skipped++
		return false
	}
	l.seen[key] = struct{}{}
	return true
}
