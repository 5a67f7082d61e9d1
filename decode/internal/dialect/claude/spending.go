package claude

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// This file tracks the usage that each message reports. For a run with no result, no other usage is known.

// parseSpending adds a Spent event with a message's usage so far. A counter that is absent is 0.
func parseSpending(message rawjson.Value, cue uint8, b *dialect.Batch) {
	usage := message.Get("usage")
	tokens, _ := dialect.Counters(usage.Get("input_tokens"), usage.Get("output_tokens"), usage.Get("cache_read_input_tokens"), usage.Get("cache_creation_input_tokens"))
	if tokens.Total() > 0 || cue == cueMessageStart {
		ev := b.AddSpent(wire.Share{Model: message.Get("model").Text(), Tokens: tokens})
		ev.MessageID, ev.Cue = message.Get("id").Text(), cue
	}
}

// spending holds the usage that a session's messages have reported.
type spending struct {
	recent        []shown // oldest first
	streamedID    uint64  // the hash of the id in the last message_start
	streamedModel []byte  // the model in that line
	sinceResult   []total
}

// A shown holds the highest counters that any line of one message has reported.
type shown struct {
	id     uint64 // the hash of the message's id
	tokens wire.Tokens
}

// maxRecent is how many messages are remembered. The lines of one message come close together, with
// only the lines of other subagents between them.
const maxRecent = 256

// countOnce reduces a Spent event to the tokens that no earlier line of the same message has reported.
func (t *tracker) countOnce(s *session, ev *wire.Event) {
	share, id := &ev.Ending.Shares[0], maphash.Bytes(t.seed, ev.MessageID)
	switch ev.Cue {
	case cueMessageStart:
		s.streamedID, s.streamedModel = id, append(s.streamedModel[:0], share.Model...)
	case cueMessageDelta:
		id, share.Model = s.streamedID, s.streamedModel
	}
	i := len(s.recent) - 1
	for i >= 0 && s.recent[i].id != id {
		i--
	}
	if i < 0 {
		s.recent = append(s.recent[max(0, len(s.recent)-maxRecent):], shown{id: id})
		i = len(s.recent) - 1
	}
	before, now := s.recent[i].tokens, share.Tokens
	s.recent[i].tokens = wire.Tokens{
		Input: max(before.Input, now.Input), Output: max(before.Output, now.Output),
		CacheRead: max(before.CacheRead, now.CacheRead), CacheWrite: max(before.CacheWrite, now.CacheWrite),
	}
	share.Tokens = s.recent[i].tokens.Minus(before)
	s.sinceResult = addTotal(s.sinceResult, total{model: maphash.Bytes(t.seed, share.Model), tokens: share.Tokens})
}

func addTotal(totals []total, more total) []total {
	i := slices.IndexFunc(totals, func(t total) bool { return t.model == more.model })
	if i < 0 {
		return append(totals, more)
	}
	totals[i].tokens = totals[i].tokens.Plus(more.tokens)
	return totals
}

// keepUnreported remembers what a run spent after its last result, once the run is over.
func (t *tracker) keepUnreported(s *session) {
	for _, spent := range s.sinceResult {
		key := maphash.String(t.seed, s.id)
		t.unreported[key] = addTotal(t.unreported[key], spent)
	}
	s.sinceResult = s.sinceResult[:0]
}

// leaveOut subtracts dead from shares that came from a session's running total. dead holds the tokens
// that the session's earlier runs spent after their last result. A share is reduced only if it is
// large enough to include those tokens, and its cost then becomes unknown.
func (t *tracker) leaveOut(dead []total, e *wire.Ending) {
	for i := range e.Shares {
		share := &e.Shares[i]
		name, _, _ := bytes.Cut(share.Model, []byte("[")) // a message's model lacks a suffix such as [1m]
		for _, spent := range dead {
			if spent.model == maphash.Bytes(t.seed, name) && spent.tokens.Total() > 0 && share.Covers(spent.tokens) && sum(e.Shares).Covers(e.Reported.Plus(spent.tokens)) {
				share.Tokens, share.Cost = share.Minus(spent.tokens), wire.Maybe[int64]{}
			}
		}
	}
}
