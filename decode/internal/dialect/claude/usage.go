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

// setShares fills in e.Shares if the line did not state them. before holds the session's
// previous running totals. It returns the totals to keep for the session's next result.
func (t *tracker) setShares(e *wire.Ending, before []total, sameRun bool) []total {
	if e.Shares == nil && e.Totals != nil {
		e.Shares = t.sharesFromTotals(e, before, sameRun)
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

// sharesFromTotals works out what one turn used from the running totals. sameRun is set if the
// previous totals came from an earlier turn of this run.
func (t *tracker) sharesFromTotals(e *wire.Ending, before []total, sameRun bool) []wire.Share {
	added, grew := t.addedSince(before, e.Totals)
	if grew && sameRun {
		return added // this is empty for a delayed result, which repeats the previous total
	}
	// In old versions, the total restarts from zero when a session is resumed.
	if !grew || !sum(added).Covers(e.Reported) {
		added = e.Totals
	}
	// In new versions, the total carries over, so it may include runs that are not in the input.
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

// addedSince subtracts the earlier totals from the current ones. It reports false if a counter
// has fallen, or if one of the earlier models is missing.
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
