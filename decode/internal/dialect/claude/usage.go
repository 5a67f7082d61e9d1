package claude

import (
	"hash/maphash"
	"slices"

	"github.com/cstream/cstream/decode/wire"
)

// A total is a model's running total at a session's last result.
type total struct {
	model  uint64 // the hash of its name
	tokens wire.Tokens
	cost   wire.Maybe[int64]
}

// account gives an Ending its Shares if the line did not state them, and returns
// the totals to keep for the session's next result.
func (t *tracker) account(e *wire.Ending, before []total, sameRun bool) []total {
	if e.Shares == nil && e.Totals != nil {
		e.Shares = t.share(e, before, sameRun)
	}
	if len(e.Totals) == 0 {
		return before
	}
	totals := before[:0]
	for _, s := range e.Totals {
		totals = append(totals, total{maphash.Bytes(t.seed, s.Model), s.Tokens, s.Cost})
	}
	return totals
}

func (t *tracker) share(e *wire.Ending, before []total, sameRun bool) []wire.Share {
	added, grew := t.addedSince(before, e.Totals)
	if grew && sameRun {
		return added // a result that was held back repeats the total
	}
	// In old versions the total starts again with a resume.
	if !grew || !sum(added).Covers(e.Reported) {
		added = e.Totals
	}
	// In new ones it goes on, and so holds runs that may not be in the input.
	holdsOthers := e.NoSubagents && sum(added).CacheRead > e.Reported.CacheRead
	if holdsOthers || len(added) == 0 && e.Reported.Total() > 0 {
		own := wire.Share{Tokens: e.Reported}
		if len(added) == 1 {
			own.Model = added[0].Model
		}
		return []wire.Share{own}
	}
	return added
}

// addedSince takes the earlier totals off, and reports whether none has fallen.
func (t *tracker) addedSince(before []total, now []wire.Share) ([]wire.Share, bool) {
	if len(before) == 0 {
		return now, true
	}
	added, found := []wire.Share{}, 0
	for _, s := range now {
		model := maphash.Bytes(t.seed, s.Model)
		if i := slices.IndexFunc(before, func(b total) bool { return b.model == model }); i >= 0 {
			if !s.Covers(before[i].tokens) {
				return nil, false
			}
			found++
			s.Tokens = s.Minus(before[i].tokens)
			s.Cost = wire.Maybe[int64]{Value: max(0, s.Cost.Value-before[i].cost.Value), Known: s.Cost.Known && before[i].cost.Known}
		}
		if s.Total() > 0 {
			added = append(added, s)
		}
	}
	return added, found == len(before)
}

func sum(shares []wire.Share) (tokens wire.Tokens) {
	for _, s := range shares {
		tokens = tokens.Plus(s.Tokens)
	}
	return tokens
}
