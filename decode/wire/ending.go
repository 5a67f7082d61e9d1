package wire

import "time"

// An Ending is what a Result or a TurnEnded says of its turn.
type Ending struct {
	Failed bool // the event's Text is then the reason
	// Outstanding is set on a TurnEnded if another turn has begun, so that this
	// one cannot stand as the run's result.
	Outstanding bool
	RequestID   []byte
	Duration    Maybe[time.Duration]

	Usage     []byte // the agent's usage block, as JSON
	Reported  Tokens // the counters in that block
	Malformed bool   // they cannot be read

	// Shares are what this turn alone used. They are nil if that is unknown, and empty if
	// it used nothing.
	Shares []Share
	// GrossUntil, if set, is when the agent stopped counting the cache in its input.
	GrossUntil time.Time
	// Totals are running totals, from which the decoder works out Shares.
	Totals []Share
	// NoSubagents is set if the stream says that there were none, and Incomplete
	// if there were some whose tokens it leaves out.
	NoSubagents, Incomplete bool
}

// A Share is what one model used.
type Share struct {
	Model []byte // nil is the run's own
	Tokens
	Cost Maybe[int64] // in billionths of a dollar, as the agent reckons it
}

// Tokens are counts of tokens. Input is net of cache.
type Tokens struct {
	Input, Output, CacheRead, CacheWrite int64
	Reasoning                            Maybe[int64] // not part of Total
}

// Cached returns the tokens read from and written to the cache.
func (t Tokens) Cached() int64 { return t.CacheRead + t.CacheWrite }

// Total returns the sum of the four counters.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.Cached() }

// Plus returns the sum of two counts. A counter stops at MaxCounter.
func (t Tokens) Plus(u Tokens) Tokens {
	sum := func(a, b int64) int64 { return min(a+b, MaxCounter) }
	return Tokens{
		sum(t.Input, u.Input), sum(t.Output, u.Output), sum(t.CacheRead, u.CacheRead), sum(t.CacheWrite, u.CacheWrite),
		Maybe[int64]{sum(t.Reasoning.Value, u.Reasoning.Value), t.Reasoning.Known || u.Reasoning.Known},
	}
}

// Minus returns what was added since the running total was u, which t must cover.
func (t Tokens) Minus(u Tokens) Tokens {
	return Tokens{
		t.Input - u.Input, t.Output - u.Output, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite,
		Maybe[int64]{max(0, t.Reasoning.Value-u.Reasoning.Value), t.Reasoning.Known},
	}
}

// Covers reports whether none of the four counters is below that of u.
func (t Tokens) Covers(u Tokens) bool {
	return t.Input >= u.Input && t.Output >= u.Output && t.CacheRead >= u.CacheRead && t.CacheWrite >= u.CacheWrite
}

// MaxCounter is the most that a count of tokens can be. It leaves room to add up
// four in an int64.
const MaxCounter = 1 << 60
