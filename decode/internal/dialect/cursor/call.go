package cursor

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// A toolCall is the parts of a tool_call object.
type toolCall struct {
	name                       []byte
	id, startedAt, completedAt rawjson.Value
	args, result               rawjson.Value
	isFunction                 bool
	isNested                   bool // a subagent made it
	parentID                   rawjson.Value
}

func toolEvent(line dialect.Line, subtype rawjson.Value, b *dialect.Batch) error {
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

// describe fills in what both of a call's events may tell.
func (t *toolCall) describe(c *wire.Call, b *dialect.Batch) {
	c.ID, c.Tool, c.Planning = t.id.Text(), t.name, string(t.name) == "createPlan"
	// A plan is text, and a command may have to be named as still running.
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
		args = b.Inner.Parse(args.Text()).Or(args) // if it is not JSON, the string stands for it
	}
	readArgs(args, c, b)
	if !c.Planning {
		c.Plan = nil
	}
}

// addCompletion adds a call's end, after those of a subagent's calls, which have
// no events but this one.
func (t *toolCall) addCompletion(b *dialect.Batch) {
	word, body := pickOutcome(t.result)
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
		readOutcome(c, word, body, t, b)
		return c
	}
	c := add()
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

// query reads an interaction query, which may hold the only copy of a call's
// arguments, under a key named for its kind.
func query(v rawjson.Value, b *dialect.Batch) {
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
