package cursor

import (
	"time"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

func parseResult(line dialect.Line, subtype rawjson.Value, b *dialect.Batch) error {
	isError := line.Get("is_error")
	hasStatus := !subtype.IsNull() || !isError.IsNull()
	wellTyped := (subtype.IsNull() || subtype.IsString()) && (isError.IsNull() || dialect.IsBool(isError))
	if !hasStatus || !wellTyped {
		return wire.ErrShape
	}
	ev := b.AddResult()
	e, text := ev.Ending, line.Get("result")
	e.Failed = isError.IsTrue() || !subtype.IsNull() && !subtype.Is("success")
	e.RequestID, e.Duration = line.Get("request_id").Text(), dialect.Duration(line.Get("duration_ms"))
	if e.Failed {
		text = text.Or(dialect.ErrorMessage(line.Get("error"))).Or(line.Get("message"))
	}
	ev.Text = text.Text()
	readUsage(line.Get("usage"), e, b)
	return nil
}

// inputExcludesCacheSince is roughly when Cursor stopped counting cached tokens as input. The
// date is inferred: input includes the cache in every recording from March 2026, and in no
// recording from 28 May on.
var inputExcludesCacheSince = time.Date(2026, time.April, 1, 0, 0, 0, 0, time.UTC)

// readUsage reads a result's usage block. It counts the tokens only if the run succeeded,
// because the meaning of a failed run's block is unknown.
func readUsage(usage rawjson.Value, e *wire.Ending, b *dialect.Batch) {
	if usage.IsNull() {
		return
	}
	tokens, valid := dialect.Counters(usage.Get("inputTokens"), usage.Get("outputTokens"), usage.Get("cacheReadTokens"), usage.Get("cacheWriteTokens"))
	tokens.Reasoning = dialect.Counter(usage.Get("reasoningTokens"))
	e.Usage, e.Reported, e.Malformed = usage.JSON(), tokens, !valid && !e.Failed
	if valid && !e.Failed && tokens.Total() > 0 { // no run is free, so 0 means that nothing was counted
		e.GrossUntil = inputExcludesCacheSince
		e.Shares = b.AppendShare(nil, wire.Share{Tokens: tokens})
	}
}
