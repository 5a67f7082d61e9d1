package claude

import (
	"bytes"
	"encoding/json"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// endedByHook gives an error message for each terminal_reason that means a run ended early, even
// though its result reports success.
var endedByHook = map[string]string{
	"hook_stopped":  "a hook stopped the run",
	"tool_deferred": "a hook deferred a call, so the run is only paused",
}

func parseResult(line dialect.Line, b *dialect.Batch) error {
	subtype, isError, denials := line.Get("subtype"), line.Get("is_error"), line.Get("permission_denials")
	wellTyped := subtype.IsString() && (!isError.Present() || dialect.IsBool(isError)) && (denials.IsNull() || denials.IsArray())
	if !wellTyped {
		return wire.ErrShape
	}
	for denial := range denials.Elements() {
		c := b.AddCall(wire.CallSettled)
		c.ID, c.Status, c.Word = denial.Get("tool_use_id").Text(), wire.Denied, b.Bytes("reject")
		describe(c, denial.Get("tool_name").Text(), denial.Get("tool_input"), b) // the call may have no line of its own
	}
	ev := b.AddResult()
	e := ev.Ending
	e.Failed, e.Duration = isError.IsTrue() || !subtype.Is("success"), dialect.Duration(line.Get("duration_ms"))
	ev.Text, e.ModelTime = line.Get("result").Text(), dialect.Duration(line.Get("duration_api_ms"))
	structured := line.Get("structured_output")
	if turns := dialect.Counter(line.Get("num_turns")); turns.Known && turns.Value == 0 {
		ev.Cue = cueNoTurn
		if line.Get("origin").Get("kind").Is("task-notification") {
			ev.Cue = cueEmptyTaskTurn
		}
	}
	switch why := endedByHook[string(line.Get("terminal_reason").Text())]; {
	case why != "" && !e.Failed:
		e.Failed, ev.Text = true, b.Bytes(why)
	case !e.Failed && line.Get("stop_reason").Is("tool_use") && len(bytes.TrimSpace(ev.Text)) == 0 && structured.IsNull():
		e.Failed, ev.Text = true, b.Bytes("it stopped at a tool call, without an answer")
	case e.Failed && len(ev.Text) == 0:
		ev.Text = errorList(line.Get("errors"), subtype, b)
	case !e.Failed && !structured.IsNull():
		var compact bytes.Buffer
		_ = json.Compact(&compact, structured.JSON()) // the JSON has already been validated
		ev.Text = compact.Bytes()
	}
	readUsage(line, e, b)
	return nil
}

func errorList(list, subtype rawjson.Value, b *dialect.Batch) []byte {
	text := subtype.Text()
	separator := ": "
	for problem := range list.Elements() {
		text, separator = b.Join(text, []byte(separator), dialect.ErrorMessage(problem).Text()), "; "
	}
	return text
}

func readUsage(line dialect.Line, e *wire.Ending, b *dialect.Batch) {
	usage := line.Get("usage")
	e.Usage = usage.Raw()
	var valid bool
	e.Reported, valid = dialect.Counters(usage.Get("input_tokens"), usage.Get("output_tokens"),
		usage.Get("cache_read_input_tokens"), usage.Get("cache_creation_input_tokens"))
	spawned := dialect.Counter(line.Get("subagent_stats").Get("spawned"))
	e.NoSubagents = spawned.Known && spawned.Value == 0
	if !line.Get("modelUsage").Present() { // as in version 1
		e.Malformed = !valid && !usage.IsNull()
		if valid {
			e.Shares = b.AppendShare(nil, wire.Share{Tokens: e.Reported, Cost: dialect.Cost(line.Get("total_cost_usd"))})
		}
		return
	}
	e.Totals = readShares(line.Get("modelUsage"), b)
	e.Malformed = e.Totals == nil
	if own := line.Get("model_usage_since_last_result"); !own.IsNull() {
		e.Shares = readShares(own, b)
		e.Malformed = e.Shares == nil
	}
}

// readShares reads the usage of each model. It returns nil if any model's counters are invalid.
func readShares(models rawjson.Value, b *dialect.Batch) []wire.Share {
	if !models.IsObject() {
		return nil
	}
	shares := []wire.Share{}
	for model, u := range models.Members() {
		tokens, valid := dialect.Counters(u.Get("inputTokens"), u.Get("outputTokens"), u.Get("cacheReadInputTokens"), u.Get("cacheCreationInputTokens"))
		if !valid {
			return nil
		}
		tokens.Reasoning = dialect.Counter(u.Get("thinkingTokens"))
		share := wire.Share{Model: model, Tokens: tokens}
		if !u.Get("costBasis").Is("unknown") { // with an unknown basis, the cost is a guess at another model's rate
			share.Cost = dialect.Cost(u.Get("costUSD"))
		}
		shares = b.AppendShare(shares, share)
	}
	return shares
}
