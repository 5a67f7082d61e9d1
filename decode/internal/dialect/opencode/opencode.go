// Package opencode reads the stream of "opencode run --format json".
package opencode

import (
	"errors"
	"slices"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/rawjson"
)

// Dialect implements dialect.Dialect for OpenCode.
type Dialect struct{}

// Agent describes OpenCode.
func (Dialect) Agent() wire.Agent {
	return wire.Agent{
		Name: "opencode", Title: "OpenCode", Programs: []string{"opencode"}, InstallFolders: []string{"$HOME/.opencode/bin"},
		HasRunIdentity: true, NamesNoFolder: true, NamesNoModel: true, ReportsCost: true, TimesItsCalls: true, ShowsCallsLate: true,
		SetupHint: "is it OpenCode, and signed in (opencode auth login)?",
	}
}

// Opening returns the prefix of a step_start line.
func (Dialect) Opening() string { return `{"type":"step_start"` }

// Args puts "run --format json --thinking" before the user's arguments. It adds nothing that is
// already there.
func (Dialect) Args(args []string, _ bool) ([]string, error) {
	if len(args) > 0 && args[0] == "run" {
		args = args[1:]
	}
	needed := []string{"run"}
	switch argv.LastValue(args, "--format") {
	case "":
		needed = append(needed, "--format", "json")
	case "json":
	default:
		return nil, errors.New("cstream needs OpenCode's --format json; leave out --format")
	}
	if !slices.Contains(args, "--thinking") {
		needed = append(needed, "--thinking")
	}
	return append(needed, args...), nil
}

// Settings reads the folder and the model.
func (Dialect) Settings(args []string) dialect.Settings {
	s := dialect.Settings{Dir: argv.LastValue(args, "--dir"), Model: argv.LastValue(args, "--model", "-m")}
	if argv.LastValue(args, "--attach") != "" {
		s.Elsewhere = "--attach"
	}
	return s
}

// Owns recognises a line by its type and its sessionID.
func (Dialect) Owns(line dialect.Line) bool {
	switch string(line.Type) {
	case "step_start", "step_finish", "text", "reasoning", "tool_use", "error":
		return line.Get("sessionID").IsString()
	}
	return false
}

// Parse adds the events of one line to b.
func (Dialect) Parse(line dialect.Line, b *dialect.Batch) error {
	b.Line.SessionID, b.Line.Time = line.Get("sessionID").Text(), dialect.UnixTime(line.Get("timestamp"))
	part := line.Get("part")
	switch string(line.Type) {
	case "step_start":
		b.Add(wire.Init)
	case "text", "reasoning":
		kind := wire.Message
		if b.Line.HasThinking = string(line.Type) == "reasoning"; b.Line.HasThinking {
			kind = wire.Thought
		}
		if !part.Get("text").IsString() {
			return wire.ErrShape
		}
		if !part.Get("synthetic").IsTrue() { // synthetic text is OpenCode's own prompt to continue after a compaction
			b.AddText(kind, part.Get("text").Quoted())
		}
	case "tool_use":
		return parseCall(part, b)
	case "step_finish":
		parseUsage(part, b)
		ev := b.Add(wire.Other)
		ev.Cue, ev.StopReason = cueStepEnded, part.Get("reason").Text()
	case "error":
		failure, ev := line.Get("error"), b.AddResult()
		ev.Ending.Failed, ev.Text = true, failure.Get("data").Get("message").Or(failure.Get("message")).Or(failure.Get("name")).Or(failure).Text()
	}
	return nil
}

// parseUsage adds the tokens and cost of one step. OpenCode counts reasoning tokens separately from
// output, but cstream counts them as part of the output.
func parseUsage(step rawjson.Value, b *dialect.Batch) {
	counters := step.Get("tokens")
	tokens, isValid := dialect.Counters(counters.Get("input"), counters.Get("output"), counters.Get("cache").Get("read"), counters.Get("cache").Get("write"))
	tokens.Reasoning = dialect.Counter(counters.Get("reasoning"))
	if total := dialect.Counter(counters.Get("total")); !total.Known || total.Value != tokens.Total() { // some versions already include reasoning in the output
		tokens.Output += tokens.Reasoning.Value
	}
	if isValid {
		b.AddSpent(wire.Share{Tokens: tokens, Cost: dialect.CostUnlessZero(step.Get("cost"))})
	}
}

// WithoutThinking returns nil, because a line with thinking holds nothing else.
func (Dialect) WithoutThinking([]byte) []byte { return nil }

// AppendSpeech appends nothing, because each message and thought comes whole in a line of its own.
func (Dialect) AppendSpeech(dst []byte, _ wire.Speech) []byte { return dst }
