package filter

import (
	"reflect"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

// eventsOf has package decode read a value as a line of an agent's stream, so that
// text and tool agree with the views. The query's own input may have been built
// only in part, and is read from its JSON instead.
func (q *Query) eventsOf(v any) []decode.Event {
	object, ok := v.(map[string]any)
	if !ok {
		return nil
	}
	if reflect.ValueOf(object).UnsafePointer() == reflect.ValueOf(q.built).UnsafePointer() {
		return q.parser.Parse(q.current.JSON)
	}
	return q.parser.Parse(Output{v}.JSON())
}

// textOf returns what the user or the agent says in an event, or null.
func (q *Query) textOf(v any) any {
	text, found := "", false
	for _, ev := range q.eventsOf(v) {
		switch ev.Kind {
		case wire.Piece, wire.Flush:
			found = true
		case wire.User, wire.Delta, wire.Message, wire.Other:
			found = found || ev.Text != nil
		default:
			continue
		}
		text += string(ev.Text)
	}
	if !found {
		return nil
	}
	return text
}

// toolOf returns the call that an event tells of, or null. A subagent's calls may
// come before it in the same line.
func (q *Query) toolOf(v any) any {
	for _, ev := range q.eventsOf(v) {
		c := ev.Call
		if c == nil || c.Whole || ev.Kind == wire.CallSettled || c.Tool == nil && c.Result == nil {
			continue
		}
		var b builder
		tool := map[string]any{"name": nil, "args": b.build(c.Args), "result": b.build(c.Result)}
		if c.Tool != nil {
			tool["name"] = string(c.Tool)
		}
		return tool
	}
	return nil
}
