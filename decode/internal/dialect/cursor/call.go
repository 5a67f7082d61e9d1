package cursor

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A toolCall holds the parts of a tool_call object.
type toolCall struct {
	name                       []byte
	id, startedAt, completedAt rawjson.Value
	args, result               rawjson.Value
	isFunction                 bool // it has the generic form {"function": {"name", "arguments"}}
	isNested                   bool // a subagent made the call
	parentID                   rawjson.Value
}

func parseToolCall(line dialect.Line, subtype rawjson.Value, b *dialect.Batch) error {
	body, id := line.Get("tool_call"), line.Get("call_id")
	if !body.Present() && !id.Present() || !body.IsNull() && !body.IsObject() {
		return wire.ErrShape
	}
	t := readToolCall(body)
	if id.IsString() {
		t.id = id
	}
	switch string(subtype.Text()) {
	case "started":
		t.describe(b.AddCall(wire.CallStarted), b)
		if string(t.name) == wire.TaskTool {
			t.countSubcalls(true, b)
		}
	case "completed":
		t.addCompletion(b)
	}
	return nil
}

func readToolCall(v rawjson.Value) (t toolCall) {
	var function rawjson.Value
	for key, value := range v.Members() {
		name, isTool := bytes.CutSuffix(key, []byte("ToolCall"))
		switch {
		case isTool && len(name) > 0 && !value.IsNull():
			t.name, t.args, t.result = name, value.Get("args"), value.Get("result")
		case string(key) == "function":
			function = value
		case string(key) == "toolCallId":
			t.id = value
		case string(key) == "startedAtMs":
			t.startedAt = value
		case string(key) == "completedAtMs":
			t.completedAt = value
		}
	}
	if t.name == nil && !function.IsNull() {
		t.name, t.args, t.result = function.Get("name").Text(), function.Get("arguments"), function.Get("result")
		t.isFunction = true
	}
	return t
}

// describe fills in the fields that can come with either the start or the completion of a call.
func (t *toolCall) describe(c *wire.Call, b *dialect.Batch) {
	c.ID, c.Tool, c.Planning = t.id.Text(), t.name, string(t.name) == "createPlan"
	// Some arguments are needed even when details are omitted. A plan counts as text. A command
	// may have to be reported as still running, unless an await saw it end.
	if b.Omit.Has(wire.OmitDetails) && !c.Planning && string(t.name) != "await" {
		if string(t.name) != wire.ShellTool {
			return
		}
		if !t.isFunction {
			c.Command = t.args.Get("command").Text()
			return
		}
	}
	c.StartedAt, c.EndedAt = dialect.UnixTime(t.startedAt), dialect.UnixTime(t.completedAt)
	args := t.args
	if t.isFunction && args.IsString() {
		args = b.Inner.Parse(args.Text()).Or(args) // keep the string if it does not hold JSON
	}
	readArgs(args, c, b)
	if !c.Planning {
		c.Plan = nil
	}
}

// addCompletion adds the event for the end of a call. If the call ran a subagent, the subagent's
// calls are added first, since they appear only in this call's result. A call that changed
// several files gets one event for each file.
func (t *toolCall) addCompletion(b *dialect.Batch) {
	outcome, body := pickOutcome(t.result)
	for step := range body.Get("conversationSteps").Elements() {
		if nested := readToolCall(step.Get("toolCall")); nested.name != nil {
			nested.isNested, nested.parentID = true, t.id
			nested.addCompletion(b)
		}
	}
	add := func() *wire.Call {
		c := b.AddCall(wire.CallEnded)
		c.ParentID, c.Whole = t.parentID.Text(), t.isNested
		t.describe(c, b)
		c.Result = t.result.Raw()
		readOutcome(c, outcome, body, t, b)
		return c
	}
	c := add()
	if string(t.name) == wire.TaskTool {
		t.countSubcalls(c.Status != wire.Denied, b)
		return
	}
	if c.Status != wire.OK {
		return
	}
	for change := range body.Get("appliedChanges").Elements() {
		if c.Change != "" {
			c = add()
			c.Part = change.Get("path").Text()
		}
		c.Path, c.Change, c.Evidence = change.Get("path").Text(), appliedChange(change), change.JSON()
	}
}

// countSubcalls adds an event with the minimum number of calls that a task's subagent has made. The
// stream often lists none of a subagent's calls, so a subagent that ran is assumed to have made one.
func (t *toolCall) countSubcalls(hasRun bool, b *dialect.Batch) {
	c := b.AddCall(wire.CallsCounted)
	c.ID = t.id.Text()
	if hasRun {
		c.Subcalls = 1
	}
}

// parseQuery reads an interaction query, which may hold the only copy of a call's arguments. The
// request is under a key that depends on the kind of query.
func parseQuery(v rawjson.Value, b *dialect.Batch) {
	c := b.AddCall(wire.CallUpdated)
	for _, request := range v.Members() {
		args := request.Get("args")
		if id := request.Get("toolCallId").Or(args.Get("toolCallId")).Text(); len(id) > 0 {
			c.ID = id
		}
		if !args.IsNull() {
			readArgs(args, c, b)
		}
	}
}
