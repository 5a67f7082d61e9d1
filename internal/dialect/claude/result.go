package claude

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/rawjson"
)

func result(line dialect.Line, b *dialect.Batch) error {
	subtype, isError, denials := line.Get("subtype"), line.Get("is_error"), line.Get("permission_denials")
	if !subtype.IsString() || isError.Present() && !isError.IsTrue() && !isError.IsFalse() || !denials.IsNull() && !denials.IsArray() {
		return wire.ErrShape
	}
	for denial := range denials.Elements() {
		c := b.AddCall(wire.CallSettled)
		c.ID, c.Status, c.Word = denial.Get("tool_use_id").Text(), wire.Denied, b.Word("reject")
	}
	ev := b.AddResult()
	e := ev.Ending
	e.Failed, e.Duration = isError.IsTrue() || !subtype.Is("success"), dialect.Duration(line.Get("duration_ms"))
	ev.Text = line.Get("result").Text()
	structured := line.Get("structured_output")
	switch {
	case e.Failed && len(ev.Text) == 0:
		ev.Text = errorList(line.Get("errors"), subtype, b)
	case !e.Failed && !structured.IsNull():
		var compact bytes.Buffer
		_ = json.Compact(&compact, structured.JSON()) // it is valid
		ev.Text = compact.Bytes()
	}
	readUsage(line, e, b)
	return nil
}

func errorList(list, subtype rawjson.Value, b *dialect.Batch) []byte {
	text := subtype.Text()
	separator := ": "
	for problem := range list.Elements() {
		text, separator = b.Join(text, []byte(separator), dialect.Reason(problem).Text()), "; "
	}
	return text
}

func readUsage(line dialect.Line, e *wire.Ending, b *dialect.Batch) {
	usage := line.Get("usage")
	e.Usage = usage.Raw()
	e.Reported, _ = dialect.Counters(usage.Get("input_tokens"), usage.Get("output_tokens"),
		usage.Get("cache_read_input_tokens"), usage.Get("cache_creation_input_tokens"))
	spawned := dialect.Counter(line.Get("subagent_stats").Get("spawned"))
	e.NoSubagents = spawned.Known && spawned.Value == 0
	e.Totals = readShares(line.Get("modelUsage"), b)
	e.Malformed = e.Totals == nil
	if own := line.Get("model_usage_since_last_result"); !own.IsNull() {
		e.Shares = readShares(own, b)
		e.Malformed = e.Shares == nil
	}
}

// readShares returns nil if any model's counters cannot be read.
func readShares(models rawjson.Value, b *dialect.Batch) []wire.Share {
	if !models.IsObject() {
		return nil
	}
	shares := []wire.Share{}
	for model, u := range models.Members() {
		tokens, sound := dialect.Counters(u.Get("inputTokens"), u.Get("outputTokens"), u.Get("cacheReadInputTokens"), u.Get("cacheCreationInputTokens"))
		if !sound {
			return nil
		}
		tokens.Reasoning = dialect.Counter(u.Get("thinkingTokens"))
		shares = b.AppendShare(shares, wire.Share{Model: model, Tokens: tokens, Cost: cost(u.Get("costUSD"))})
	}
	return shares
}

// cost rounds away the noise of the floats in which it was added up.
func cost(v rawjson.Value) wire.Maybe[int64] {
	dollars, err := strconv.ParseFloat(string(v.JSON()), 64)
	if err != nil || dollars < 0 || dollars > 1e6 {
		return wire.Maybe[int64]{}
	}
	return wire.Known(int64(math.Round(dollars * 1e9)))
}
