package agents

import (
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/internal/journal"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// Parse adds the events of the JSON value v to b. number is the value's line number. Parse adds
// at least one event if it succeeds, and none if it returns an error.
func Parse(b *dialect.Batch, number int, v rawjson.Value) error {
	line := dialect.Line{Value: v, Type: v.Get("type").Text(), SessionID: v.Get("session_id")}
	owner, err := ownerOf(line)
	if err != nil {
		return err
	}
	first := len(b.Events)
	b.Begin(number, v.JSON())
	switch {
	case owner != nil:
		b.Line.Agent = owner.Agent
		err = owner.Dialect.Parse(line, b)
	case journal.Owns(line):
		b.Line.Agent = agentNamed(line.Get("agent").String())
		err = journal.Parse(line, b)
	case line.Type == nil:
		b.Add(wire.Untyped)
	case string(line.Type) == "error":
		parseError(line, b)
	default:
		b.Line.SessionID = line.SessionID.Text()
	}
	if err != nil {
		b.Events = b.Events[:first]
		return err
	}
	if len(b.Events) == first {
		b.Add(wire.Other)
	}
	b.ListMembers(v)
	return nil
}

// ownerOf returns the agent that printed a line, or nil if the line is not specific to any
// agent. It returns a *wire.ForeignError for a line of an unsupported format.
//
// The default agent is asked last, because other agents print the same types of line with extra
// fields.
func ownerOf(line dialect.Line) (*Entry, error) {
	for i := 1; i < len(All); i++ {
		if All[i].Dialect.Owns(line) {
			return &All[i], nil
		}
	}
	if what := foreignStream(line); what != "" {
		return nil, &wire.ForeignError{What: what}
	}
	if All[0].Dialect.Owns(line) {
		return &All[0], nil
	}
	if string(line.Type) == "system" && line.Get("subtype").Is("init") {
		return nil, &wire.ForeignError{What: "the stream of an unknown tool"}
	}
	return nil, nil
}

// parseError reads a line of type "error". Any agent may print such a line, and cstream itself
// adds one to the log of a run that has no result.
func parseError(line dialect.Line, b *dialect.Batch) {
	b.Line.SessionID = line.SessionID.Text()
	kind := wire.Error
	if line.Get("source").Is("cstream") {
		kind = wire.Aborted
	}
	message := line.Get("message")
	if message.IsObject() {
		message = message.Get("content")
	}
	b.Add(kind).Text = b.ContentText(message.Or(dialect.ErrorMessage(line.Get("error"))).Or(line.Get("text")))
}
