package decode

import (
	"slices"

	"github.com/cstream/cstream/decode/internal/claude"
	"github.com/cstream/cstream/decode/internal/codex"
	"github.com/cstream/cstream/decode/internal/cursor"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/scan"
)

// dialects has the default first. It owns any line, so it is asked last.
var dialects = []*wire.Dialect{cursor.Dialect, claude.Dialect, codex.Dialect}

// Dialects returns the agents whose streams are read, the default first.
func Dialects() []*wire.Dialect { return slices.Clone(dialects) }

// parseValue adds the events of one JSON value, at least one, to a batch. After
// an error it has added none.
func parseValue(b *wire.Batch, number int, v scan.Value) error {
	line := wire.Line{Value: v, Type: v.Get("type").Text()}
	if what := foreign(line); what != "" {
		return &ForeignError{what}
	}
	first := len(b.Events)
	b.Begin(number, v.JSON(), dialectOf(line))
	if v.IsObject() && !b.Omit.Has(wire.OmitLines) {
		b.ListMembers(v)
	}
	switch {
	case line.Type == nil:
		b.Add(wire.Untyped)
	case b.Line.Dialect == nil:
		errorLine(line, b)
	default:
		if err := b.Line.Dialect.Parse(line, b); err != nil {
			b.Events = b.Events[:first]
			return err
		}
	}
	if len(b.Events) == first {
		b.Add(wire.Other)
	}
	return nil
}

func dialectOf(line wire.Line) *wire.Dialect {
	if line.Type == nil || string(line.Type) == "error" {
		return nil
	}
	for _, d := range slices.Backward(dialects) {
		if d.Owns(line) {
			return d
		}
	}
	return nil
}

// errorLine reads the one type of line that any agent may print, and that cstream
// itself adds to a log.
func errorLine(line wire.Line, b *wire.Batch) {
	b.Line.SessionID = line.Get("session_id").Text()
	kind := wire.Error
	if line.Get("source").Is("cstream") {
		kind = wire.Aborted
	}
	message := line.Get("message")
	if message.IsObject() {
		message = message.Get("content")
	}
	b.Add(kind).Text = b.ContentText(message.Or(wire.Reason(line.Get("error"))).Or(line.Get("text")))
}

// foreign names the stream that a line is from, if it is one that cstream refuses.
func foreign(line wire.Line) string {
	switch kind := string(line.Type); {
	case kind == "init", kind == "result" && line.Get("status").IsString() && !line.Get("subtype").Present():
		return "Gemini CLI's stream"
	case kind == "system" && line.Get("qwen_code_version").Present():
		return "Qwen Code's stream"
	case kind == "turn_ended", kind == "" && line.Get("role").IsString() && line.Get("message").IsObject():
		return "a chat transcript that Cursor saved for itself"
	case kind != "" && line.Get("sessionId").Present() && !line.Get("session_id").Present() &&
		(line.Get("message").IsObject() || line.Get("uuid").Present() || line.Get("operation").Present()):
		return "a session transcript that Claude Code saved for itself"
	}
	return ""
}

// A Parser tells what single lines say, apart from any stream. The zero value is
// ready to use.
type Parser struct{ batch wire.Batch }

// Parse returns the events of one JSON value, on loan until the next call. There
// are none if it is damaged.
func (p *Parser) Parse(line []byte) []Event {
	b := &p.batch
	b.Reset()
	if v := b.Tree.Parse(line); !v.IsObject() || parseValue(b, 1, v) != nil {
		return nil
	}
	return b.Events
}
