package filter

import (
	"reflect"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
)

// isCurrent reports whether v is the very object that the query was given as input. That
// object may have only some of its fields, so it has to be read from the original JSON.
func (q *Query) isCurrent(v any) bool {
	object, ok := v.(map[string]any)
	return ok && q.built != nil && reflect.ValueOf(object).UnsafePointer() == reflect.ValueOf(q.built).UnsafePointer()
}

// eventsOf decodes v as a line of an agent's stream, so that the query functions text and tool
// agree with cstream's views.
func (q *Query) eventsOf(v any) []decode.Event {
	if q.isCurrent(v) {
		return q.parser.Parse(q.current.JSON)
	}
	return q.parser.Parse(Output{v}.JSON())
}

// textOf implements the query function text. It returns what the user or the agent says in an
// event, or null.
func (q *Query) textOf(v any) any {
	text, found := "", false
	for _, ev := range q.eventsOf(v) {
		switch ev.Kind {
		case wire.MaybeDelta, wire.Flush:
			found = true
		case wire.User, wire.Delta, wire.Message, wire.Block, wire.Other:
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

// toolOf implements the query function tool. It returns the call that an event is about, or
// null. It skips a subagent's calls, which may come earlier in the same line.
func (q *Query) toolOf(v any) any {
	for _, ev := range q.eventsOf(v) {
		c := ev.Call
		isFollowUp := ev.Kind == wire.CallSettled || ev.Kind == wire.CallsCounted
		if c == nil || c.Whole && c.ParentID != nil || c.IsNews || isFollowUp || c.Tool == nil && c.Result == nil {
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
