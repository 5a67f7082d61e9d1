package wire

import "time"

// An Ending is what a Result or TurnEnded event says about the turn that it ends.
type Ending struct {
	Failed bool // the event's Text is then the reason
	// Outstanding is set on a TurnEnded if another turn has already begun. The ended turn then
	// cannot serve as the run's result.
	Outstanding bool
	RequestID   []byte
	Duration    Maybe[time.Duration]
	ModelTime   Maybe[time.Duration] // the total time of the requests to the model so far

	Usage     []byte // the agent's usage block, as JSON
	Reported  Tokens // the counters in that block
	Malformed bool   // the counters cannot be read

	// Shares are the tokens that this turn alone used, by model. The slice is nil if the usage
	// is unknown, and empty if the turn used nothing.
	Shares []Share
	// SpentIsAll is set if the turn's usage is the sum of its Spent events. Shares is then not used.
	SpentIsAll bool
	// GrossUntil, if set, is the date on which the agent stopped counting cached tokens as input. For
	// a run that started before this date, the input count in Shares includes the cached tokens.
	GrossUntil time.Time
	// Totals are running totals, from which the decoder works out Shares.
	Totals []Share
	// NoSubagents is set if the stream says that no subagents ran. Incomplete is set if
	// subagents ran and the stream leaves out their tokens.
	NoSubagents, Incomplete bool
}

// A Share is the tokens and cost of one model, within a turn or a run.
type Share struct {
	Model []byte // nil means the run's own model
	Tokens
	Cost Maybe[int64] // in billionths of a dollar, as the agent reports it
}

// Tokens are counts of tokens. Input does not include cached tokens.
type Tokens struct {
	Input, Output, CacheRead, CacheWrite int64
	Reasoning                            Maybe[int64] // not part of Total
}

// Cached returns the tokens read from and written to the cache.
func (t Tokens) Cached() int64 { return t.CacheRead + t.CacheWrite }

// Total returns the sum of the four counters.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.Cached() }

// Plus returns the sum of two counts. Each counter is capped at MaxCounter.
func (t Tokens) Plus(u Tokens) Tokens {
	sum := func(a, b int64) int64 { return min(a+b, MaxCounter) }
	return Tokens{
		sum(t.Input, u.Input), sum(t.Output, u.Output), sum(t.CacheRead, u.CacheRead), sum(t.CacheWrite, u.CacheWrite),
		Maybe[int64]{sum(t.Reasoning.Value, u.Reasoning.Value), t.Reasoning.Known || u.Reasoning.Known},
	}
}

// Minus returns what was added to a running total between u and t. It requires t.Covers(u).
func (t Tokens) Minus(u Tokens) Tokens {
	return Tokens{
		t.Input - u.Input, t.Output - u.Output, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite,
		Maybe[int64]{max(0, t.Reasoning.Value-u.Reasoning.Value), t.Reasoning.Known},
	}
}

// Covers reports whether each of t's four counters is at least as large as the same counter in
// u.
func (t Tokens) Covers(u Tokens) bool {
	return t.Input >= u.Input && t.Output >= u.Output && t.CacheRead >= u.CacheRead && t.CacheWrite >= u.CacheWrite
}

// MaxCounter is the largest count of tokens. Four such counts can be added without overflowing
// an int64.
const MaxCounter = 1 << 60
