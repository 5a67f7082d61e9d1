package record

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/usage"
)

// Usage returns the record of `usage`.
func (m *Maker) Usage(r usage.PricedRun) decode.Value {
	m.addRun(r)
	m.o.JSON("usage", r.Usage.Block)
	var models []string
	var model jsonwrite.Object
	for _, share := range r.Models {
		model.Text("model", share.Model)
		addTokens(&model, &share.Tokens, share.Cost)
		models = append(models, string(model.End()))
	}
	if models == nil {
		m.o.Literal("models", "")
	} else {
		m.o.Literal("models", "["+strings.Join(models, ",")+"]")
	}
	return m.endRun(r)
}

// FlatUsage is Usage without the fields that are no single value, for CSV.
func (m *Maker) FlatUsage(r usage.PricedRun) decode.Value {
	m.addRun(r)
	return m.endRun(r)
}

// Run returns the record of `runs`. Its answer comes from r's Transcript.
func (m *Maker) Run(r usage.PricedRun) decode.Value {
	t := r.Transcript
	if t == nil {
		t = new(dedup.Transcript)
	}
	m.addRun(r)
	m.o.Text("prompt", r.Prompt)
	m.o.Text("answer", t.Answer)
	m.o.Text("error", r.Error)
	var changed []string
	for _, file := range r.Changes {
		changed = append(changed, file.Path)
	}
	m.o.List("changed", changed)
	m.o.Int("failed_calls", int64(r.FailedCalls), true)
	m.o.Int("denied_calls", int64(r.DeniedCalls), true)
	m.addOwn(r)
	m.o.Int("tool_ms", r.ToolTime.Value.Milliseconds(), r.ToolTime.Known)
	return m.end(r.Input.Name, r.Line)
}

func (m *Maker) addRun(r usage.PricedRun) {
	m.o.Text("source", r.Input.Name)
	m.o.Text("session_id", r.SessionID)
	m.o.Text("request_id", r.RequestID)
	m.o.Text("model", r.Model)
	m.o.Text("status", string(r.Status))
	m.o.Time("started_at", r.StartedAt)
	m.o.Int("duration_ms", r.Duration.Value.Milliseconds(), r.Duration.Known)
	m.o.Int("tool_calls", int64(r.Calls), true)
	addTokens(&m.o, r.Tokens, r.Cost)
	m.o.Text("agent", r.Agent.Name)
	m.o.Text("cwd", r.Cwd)
	m.o.Text("run", r.ID)
}

func (m *Maker) endRun(r usage.PricedRun) decode.Value {
	m.addOwn(r)
	return m.end(r.Input.Name, r.Line)
}

// addOwn adds what only cstream's own lines can tell.
func (m *Maker) addOwn(r usage.PricedRun) {
	record := cmp.Or(r.Record, &wire.ProcessInfo{})
	m.o.Text("repo", record.Repo)
	m.o.Text("branch", record.Branch)
	m.o.Text("commit", record.Commit)
	m.o.Int("exit_status", record.ExitStatus.Value, record.ExitStatus.Known)
}

func addTokens(o *jsonwrite.Object, t *usage.Tokens, cost *wire.Dollars) {
	known := t != nil
	if !known {
		t = new(usage.Tokens)
	}
	o.Int("input_tokens", t.Input, known)
	o.Int("output_tokens", t.Output, known)
	o.Int("cache_read_tokens", t.CacheRead, known)
	o.Int("cache_write_tokens", t.CacheWrite, known)
	o.Int("cached_tokens", t.Cached(), known)
	o.Int("reasoning_tokens", t.Reasoning.Value, t.Reasoning.Known)
	o.Int("total_tokens", t.Total(), known)
	o.Literal("cost_usd", exactly(cost))
}

// keyFields are the keys whose field has another name.
var keyFields = map[usage.Key]string{usage.Session: "session_id", usage.Project: "cwd"}

// Group returns what makes the record of a group with the given keys.
func Group(keys []usage.Key) func(*Maker, *usage.Group) decode.Value {
	return func(m *Maker, g *usage.Group) decode.Value {
		for i, key := range keys {
			m.o.Text(cmp.Or(keyFields[key], string(key)), g.Values[i])
		}
		m.o.Int("runs", int64(g.Runs), true)
		m.o.Int("runs_without_usage", int64(g.RunsWithoutUsage), true)
		m.o.Int("runs_without_price", int64(g.RunsWithoutPrice), true)
		m.addSum("duration_ms", g.Duration)
		m.addSum("tool_calls", g.Calls)
		m.addSum("input_tokens", g.Input)
		m.addSum("output_tokens", g.Output)
		m.addSum("cache_read_tokens", g.CacheRead)
		m.addSum("cache_write_tokens", g.CacheWrite)
		m.addSum("cached_tokens", g.Cached)
		m.addSum("reasoning_tokens", g.Reasoning)
		m.addSum("total_tokens", g.Total)
		m.o.Literal("cost_usd", exactly(g.Cost))
		return m.end("", 0)
	}
}

// GroupFields returns the fields of a group's record.
func GroupFields(keys []usage.Key) []string {
	return Fields(Group(keys)(new(Maker), &usage.Group{Values: make([]string, len(keys))}))
}

func (m *Maker) addSum(name string, n *big.Int) {
	if n == nil {
		m.o.Literal(name, "")
		return
	}
	m.o.Literal(name, n.String())
}

func exactly(cost *wire.Dollars) string {
	number, _ := cost.MarshalJSON() // it never fails
	return string(number)
}
