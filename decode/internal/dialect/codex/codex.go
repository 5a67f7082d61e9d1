// Package codex reads the stream of `codex exec --json`.
package codex

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/argv"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// Dialect implements dialect.Dialect for Codex.
type Dialect struct{}

// Agent describes Codex.
func (Dialect) Agent() wire.Agent {
	return wire.Agent{
		Name: "codex", Title: "Codex", Programs: []string{"codex"}, OneAtATime: true, NamesNoFolder: true, NamesNoModel: true, HidesRefusals: true,
		SetupHint: "is it Codex, signed in (codex login), and in a git repository (or -- --skip-git-repo-check)?",
	}
}

// Opening returns the prefix of a thread.started line.
func (Dialect) Opening() string { return `{"type":"thread.started"` }

// RenameTool returns cstream's name for one of Codex's tools, or "" if there is none.
func (Dialect) RenameTool(name string) string { return dialect.LookUpAnyCase(toolNames, name) }

// WithoutThinking returns nil, because a line with thinking holds nothing else.
func (Dialect) WithoutThinking([]byte) []byte { return nil }

// Owns recognises a line by its type. No other agent uses these types.
func (Dialect) Owns(line dialect.Line) bool {
	switch string(line.Type) {
	case "thread.started", "turn.started", "turn.completed", "turn.failed", "item.started", "item.updated", "item.completed":
		return true
	}
	return false
}

// Parse adds the events of one line to b.
func (Dialect) Parse(line dialect.Line, b *dialect.Batch) error {
	switch string(line.Type) {
	case "thread.started":
		b.Line.SessionID = line.Get("thread_id").Text()
		b.Line.Time = uuidTime(b.Line.SessionID)
		b.Add(wire.Init)
	case "turn.started":
		b.Add(wire.User)
	case "turn.completed":
		readUsage(line.Get("usage"), b.AddResult().Ending, b)
	case "turn.failed":
		ev := b.AddResult()
		ev.Ending.Failed, ev.Text = true, dialect.ErrorMessage(line.Get("error")).Text()
	case "item.started":
		return parseItem(line.Get("item"), wire.CallStarted, b)
	case "item.updated":
		return parseItem(line.Get("item"), wire.CallUpdated, b)
	case "item.completed":
		return parseItem(line.Get("item"), wire.CallEnded, b)
	}
	return nil
}

// uuidTime returns the time in the first 48 bits of a version 7 UUID. It returns the zero Time
// for any other id.
func uuidTime(id []byte) time.Time {
	if len(id) != len("01234567-0123-7123-0123-0123456789ab") || id[14] != '7' {
		return time.Time{}
	}
	high, highErr := strconv.ParseUint(string(id[:8]), 16, 32)
	low, lowErr := strconv.ParseUint(string(id[9:13]), 16, 16)
	ms := int64(high<<16 | low)
	if highErr != nil || lowErr != nil || ms == 0 || ms > dialect.MaxTime {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}

// readUsage reads the thread's running total of tokens.
func readUsage(usage rawjson.Value, e *wire.Ending, b *dialect.Batch) {
	var isValid bool
	e.Reported, isValid = readTokens(usage)
	e.Usage, e.Malformed = usage.Raw(), !isValid
	if isValid && e.Reported.Total() > 0 {
		e.Totals = b.AppendShare(nil, wire.Share{Tokens: e.Reported})
	}
}

// readTokens reads a block of counters, and reports whether they are valid. Codex includes cached
// tokens in its input count, so they are subtracted here.
func readTokens(usage rawjson.Value) (wire.Tokens, bool) {
	optional := func(name string) wire.Maybe[int64] {
		if v := usage.Get(name); !v.IsNull() {
			return dialect.Counter(v)
		}
		return wire.Known[int64](0)
	}
	input, output := dialect.Counter(usage.Get("input_tokens")), dialect.Counter(usage.Get("output_tokens"))
	read, write := optional("cached_input_tokens"), optional("cache_write_input_tokens")
	tokens := wire.Tokens{
		Input: input.Value - read.Value - write.Value, Output: output.Value, CacheRead: read.Value, CacheWrite: write.Value,
		Reasoning: dialect.Counter(usage.Get("reasoning_output_tokens")),
	}
	return tokens, input.Known && output.Known && read.Known && write.Known && tokens.Input >= 0
}

// AppendSpeech appends a message as an item.completed line. It appends nothing for a thought,
// because the stream already has each thought whole in a line of its own.
func (Dialect) AppendSpeech(dst []byte, s wire.Speech) []byte {
	if s.IsThought {
		return dst
	}
	dst = append(dst, `{"type":"item.completed","item":{"type":"agent_message","text":`...)
	return append(jsonwrite.AppendQuoted(dst, s.Text), "}}"...)
}

// Args puts "exec --json" before the user's arguments. If prompted is set, it also puts "-"
// after them, which makes Codex read the prompt from stdin. It adds nothing that is already
// there.
func (Dialect) Args(given []string, prompted bool) ([]string, error) {
	flags := argv.BeforeDashes(given)
	exec := slices.IndexFunc(flags, func(arg string) bool { return arg == "exec" || arg == "e" })
	if prompted && exec != 0 {
		exec = -1 // an "exec" that is not first can only be a flag's value
	}
	before, words := []string{"exec"}, given
	if exec >= 0 {
		before, words = given[:exec+1], given[exec+1:]
	}
	if prompted && len(words) > 0 && !slices.Contains([]string{"resume", "fork", "review"}, words[0]) && !strings.HasPrefix(words[0], "-") {
		return nil, errors.New("with -p, the first word after -- must be a flag, resume, fork or review; Codex would take any other word for the prompt")
	}
	var json, stdin []string
	if !slices.Contains(flags, "--json") && !slices.Contains(flags, "--experimental-json") {
		json = []string{"--json"}
	}
	if prompted && (len(words) == 0 || words[len(words)-1] != "-") {
		stdin = []string{"-"}
		if endsInImages(words) {
			stdin = []string{"--", "-"}
		}
	}
	return slices.Concat(before, json, words, stdin), nil
}

// endsInImages reports whether the last flag is --image, which takes all the words that follow it.
func endsInImages(args []string) bool {
	for _, arg := range slices.Backward(args) {
		if strings.HasPrefix(arg, "-") {
			return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--image")
		}
	}
	return false
}

// Settings reads the folder, the model and the id of the thread to fork.
func (Dialect) Settings(args []string) dialect.Settings {
	s := dialect.Settings{Dir: argv.LastValue(args, "--cd", "-C"), Model: argv.LastValue(args, "--model", "-m")}
	for _, arg := range argv.BeforeDashes(args) {
		if flag, _, _ := strings.Cut(arg, "="); flag == "--worktree" || flag == "--cloud" || flag == "--remote" {
			s.Elsewhere = flag
		}
	}
	if fork := slices.Index(args, "fork"); fork >= 0 {
		s.ForkOf = "unknown"
		if id := slices.IndexFunc(args[fork:], func(arg string) bool { return !uuidTime([]byte(arg)).IsZero() }); id >= 0 {
			s.ForkOf = args[fork+id]
		}
	}
	return s
}
