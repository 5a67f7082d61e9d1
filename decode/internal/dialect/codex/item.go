package codex

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

var toolNames = map[string]string{
	"command_execution": wire.ShellTool, "exec_command": wire.ShellTool, "file_change": wire.EditTool, "apply_patch": wire.EditTool,
	"mcp_tool_call": "mcp", "web_search": "webSearch", "todo_list": wire.TodoTool, "collab_tool_call": wire.TaskTool,
}

// item reads an item, which is a call unless it is text. The kind says whether it
// has started, been updated or completed.
func item(v rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	switch itemType := v.Get("type").Text(); string(itemType) {
	case "":
		return wire.ErrShape
	case "agent_message":
		return speech(wire.Message, v.Get("text"), kind, b)
	case "reasoning":
		b.Line.HasThinking = true
		return speech(wire.Thought, v.Get("text"), kind, b)
	case "error":
		b.Add(wire.Error).Text = v.Get("message").Text()
	case "command_execution":
		return command(v, kind, b)
	case "file_change":
		return fileChange(v, kind, b)
	case "mcp_tool_call":
		mcp(v, addCall(v, kind, "mcp", b), b)
	case "web_search":
		c := addCall(v, kind, "webSearch", b)
		c.Target = v.Get("query").Or(v.Get("action").Get("url")).Text()
	case "todo_list":
		c := addCall(v, kind, wire.TodoTool, b)
		c.Target = b.Word(dialect.CurrentTodo(readTodos(v)))
	case "collab_tool_call":
		c := addCall(v, kind, wire.TaskTool, b)
		c.Target = v.Get("prompt").Or(v.Get("tool")).Text()
		b.AddCall(wire.CallsCounted).Subcalls = 1 // at least, as far as anyone can tell
	default:
		if v.Get("status").Present() {
			addCall(v, kind, string(itemType), b)
		}
	}
	return nil
}

func speech(as wire.Kind, text rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	switch {
	case kind != wire.CallEnded:
		b.Line.Partial = true // the completed item has all of it
	case !text.IsString():
		return wire.ErrShape
	default:
		ev := b.AddText(as, text.Quoted())
		if as == wire.Message && ev.Text == nil {
			ev.Text = text.Quoted() // it is omitted, but the tracker must know a repeat
		}
	}
	return nil
}

// addCall adds what all calls have. Most items have no arguments or result apart
// from their other fields, so the item stands for both.
func addCall(item rawjson.Value, kind wire.Kind, tool string, b *dialect.Batch) *wire.Call {
	c := b.AddCall(kind)
	c.ID, c.Tool, c.Args = item.Get("id").Text(), b.Word(tool), item.JSON()
	if kind != wire.CallEnded {
		return c
	}
	status := item.Get("status")
	c.Word, c.Result = status.Text(), item.JSON()
	switch {
	case status.Is("completed"), status.IsNull() && (tool == "webSearch" || tool == wire.TodoTool):
		c.Status = wire.OK
	case status.Is("failed"):
		c.Status = wire.Failed
	case status.Is("declined"):
		c.Status = wire.Denied
	case status.Is("in_progress"):
		c.Status = wire.Unfinished
	default:
		c.Status = wire.Unknown
	}
	return c
}

func command(item rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	wrapped, code := item.Get("command"), item.Get("exit_code")
	if !wrapped.IsString() || !code.IsNull() && !dialect.Number(code).Known {
		return wire.ErrShape
	}
	c := addCall(item, kind, wire.ShellTool, b)
	if !b.Omit.Has(wire.OmitDetails) {
		c.Command = unwrap(wrapped.Text())
		var room [512]byte
		c.Args = b.Join([]byte(`{"command":`), jsonwrite.AppendQuoted(room[:0], c.Command), []byte{'}'})
	}
	if c.Status == wire.OK || c.Status == wire.Failed {
		c.ExitCode = dialect.Number(code)
	}
	switch {
	case c.Status == wire.OK && !c.ExitCode.Known: // it was still running when the turn ended
		c.Status = wire.Unfinished
	case c.Status == wire.OK && c.ExitCode.Value != 0:
		c.Status = wire.Failed
	case c.Status == wire.Failed && code.IsNull() && len(item.Get("aggregated_output").Quoted()) == 0:
		c.Status = wire.Denied
	}
	return nil
}

// unwrap returns the script of a command such as `/bin/bash -lc 'ls -l'`.
func unwrap(command []byte) []byte {
	for _, start := range []string{"/bin/bash -lc '", "/bin/zsh -lc '"} { // the usual forms, for which Split is slow
		if script, ok := bytes.CutPrefix(command, []byte(start)); ok && len(script) > 0 && bytes.IndexByte(script, '\'') == len(script)-1 {
			return script[:len(script)-1]
		}
	}
	words, err := shellquote.Split(string(command))
	words = slices.DeleteFunc(words, func(word string) bool { return word == "-NoProfile" })
	if err != nil || len(words) != 3 || !isShell(words[0]) || !slices.Contains([]string{"-lc", "-c", "-Command"}, words[1]) {
		return command
	}
	return []byte(words[2])
}

func isShell(program string) bool {
	name := strings.TrimSuffix(strings.ToLower(program), ".exe")
	return strings.HasSuffix(name, "sh") || strings.HasSuffix(name, "powershell")
}

func fileChange(item rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	changes := item.Get("changes")
	if !changes.IsArray() {
		return wire.ErrShape
	}
	for change := range changes.Elements() {
		path, tool, made := change.Get("path").Text(), wire.EditTool, wire.Written
		if len(path) == 0 {
			return wire.ErrShape
		}
		switch string(change.Get("kind").Text()) {
		case "add":
			made = wire.Created
		case "update":
			made = wire.Modified
		case "delete":
			tool, made = wire.DeleteTool, wire.Deleted
		}
		c := addCall(item, kind, tool, b)
		c.Part = path
		if !b.Omit.Has(wire.OmitDetails) {
			c.Path, c.Args, c.Change = path, change.JSON(), made
		}
	}
	return nil
}

func mcp(item rawjson.Value, c *wire.Call, b *dialect.Batch) {
	c.Args = item.Get("arguments").Raw()
	c.Target = b.Join(item.Get("server").Text(), []byte{'/'}, item.Get("tool").Text())
	if c.Status != wire.Failed {
		return
	}
	c.Reason = dialect.Reason(item.Get("error")).Text()
	if bytes.Contains(bytes.ToLower(c.Reason), []byte("approval")) {
		c.Status = wire.Denied
	}
	if len(c.Reason) == 0 { // the tool ran, and these are its server's words
		c.Reason = b.ContentText(item.Get("result").Get("content"))
	}
}

func readTodos(item rawjson.Value) (todos []wire.Todo) {
	for todo := range item.Get("items").Elements() {
		todos = append(todos, wire.Todo{Text: todo.Get("text").String(), Done: todo.Get("completed").IsTrue()})
	}
	return todos
}

// Inspect reads a call's item.
func (Dialect) Inspect(evidence wire.Evidence) (contents wire.Contents) {
	e := dialect.ParseEvidence(evidence)
	switch e.Tool {
	case wire.ShellTool:
		contents.Output = dialect.Content(e.Result.Get("aggregated_output"))
	case wire.TodoTool:
		contents.Todos = readTodos(e.Args)
	case wire.TaskTool:
		for _, state := range e.Result.Get("agents_states").Members() {
			contents.Output = dialect.Content(state.Get("message")).Or(contents.Output)
		}
	case "mcp":
		if content := e.Result.Get("result").Get("content"); content.Present() {
			contents.Output = wire.Known(dialect.ContentText(content))
		}
	}
	return contents
}
