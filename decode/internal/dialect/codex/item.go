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

// parseItem reads an item, which is a message, a thought, an error or a tool call. kind is
// CallStarted, CallUpdated or CallEnded, according to the type of the item's line.
func parseItem(v rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	switch itemType := v.Get("type").Text(); string(itemType) {
	case "":
		return wire.ErrShape
	case "agent_message":
		return parseText(wire.Message, v.Get("text"), kind, b)
	case "reasoning":
		b.Line.HasThinking = true
		return parseText(wire.Thought, v.Get("text"), kind, b)
	case "error":
		b.Add(wire.Error).Text = v.Get("message").Text()
	case "command_execution":
		return parseCommand(v, kind, b)
	case "file_change":
		return parseFileChange(v, kind, b)
	case "mcp_tool_call":
		readMCPCall(v, addCall(v, kind, "mcp", b), b)
	case "web_search":
		c := addCall(v, kind, "webSearch", b)
		c.Target = v.Get("query").Or(v.Get("action").Get("url")).Text()
	case "todo_list":
		c := addCall(v, kind, wire.TodoTool, b)
		c.Target = b.Bytes(dialect.CurrentTodo(readTodos(v)))
	case "collab_tool_call":
		c := addCall(v, kind, wire.TaskTool, b)
		c.Target = v.Get("prompt").Or(v.Get("tool")).Text()
		b.AddCall(wire.CallsCounted).Subcalls = 1 // the stream hides a subagent's calls, so assume at least one
	default:
		if v.Get("status").Present() {
			addCall(v, kind, string(itemType), b)
		}
	}
	return nil
}

// parseText adds a completed message or thought as an event of the kind given by as.
func parseText(as wire.Kind, text rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	switch {
	case kind != wire.CallEnded:
		b.Line.Partial = true // the completed item will have the whole text
	case !text.IsString():
		return wire.ErrShape
	default:
		ev := b.AddText(as, text.Quoted())
		if as == wire.Message && ev.Text == nil {
			ev.Text = text.Quoted() // text is omitted, but the tracker needs it to detect a duplicate
		}
	}
	return nil
}

// addCall adds a call with the fields that all tools share. Most items do not separate their
// arguments and result from their other fields, so the whole item serves as both.
func addCall(item rawjson.Value, kind wire.Kind, tool string, b *dialect.Batch) *wire.Call {
	c := b.AddCall(kind)
	c.ID, c.Tool, c.Args = item.Get("id").Text(), b.Bytes(tool), item.JSON()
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

func parseCommand(item rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	wrapped, code := item.Get("command"), item.Get("exit_code")
	if !wrapped.IsString() || !code.IsNull() && !dialect.Number(code).Known {
		return wire.ErrShape
	}
	c := addCall(item, kind, wire.ShellTool, b)
	if !b.Omit.Has(wire.OmitDetails) {
		c.Command = unwrapShell(wrapped.Text())
		var scratch [512]byte
		c.Args = b.Join([]byte(`{"command":`), jsonwrite.AppendQuoted(scratch[:0], c.Command), []byte{'}'})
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

// unwrapShell returns the script inside a command such as `/bin/bash -lc 'ls -l'`. It returns
// any other command unchanged.
func unwrapShell(command []byte) []byte {
	// This is a fast path for the usual shells. It must agree with shellquote.Split, which is slow.
	for _, start := range []string{"/bin/bash -lc ", "/bin/zsh -lc "} {
		if word, ok := bytes.CutPrefix(command, []byte(start)); ok {
			if script := unquote(word); script != nil {
				return script
			}
		}
	}
	words, err := shellquote.Split(string(command))
	words = slices.DeleteFunc(words, func(word string) bool { return word == "-NoProfile" })
	if err != nil || len(words) != 3 || !isShell(words[0]) || !slices.Contains([]string{"-lc", "-c", "-Command"}, words[1]) {
		return command
	}
	return []byte(words[2])
}

// unquote returns the value of a shell word that consists of quoted parts, or nil for any other word.
func unquote(word []byte) (value []byte) {
	value = make([]byte, 0, len(word))
	for len(word) > 0 && (word[0] == '\'' || word[0] == '"') {
		quote := word[0]
		for word = word[1:]; ; {
			end := bytes.IndexByte(word, quote)
			if end < 0 {
				return nil
			}
			escape := -1
			if quote == '"' {
				escape = bytes.IndexByte(word[:end], '\\')
			}
			if escape < 0 {
				value, word = append(value, word[:end]...), word[end+1:]
				break
			}
			value = append(value, word[:escape]...)
			switch next := word[escape+1]; next {
			case '$', '`', '"', '\\':
				value = append(value, next)
			case '\n':
			default:
				value = append(value, '\\', next)
			}
			word = word[escape+2:]
		}
	}
	if len(word) > 0 || len(value) == 0 {
		return nil
	}
	return value
}

func isShell(program string) bool {
	name := strings.TrimSuffix(strings.ToLower(program), ".exe")
	return strings.HasSuffix(name, "sh") || strings.HasSuffix(name, "powershell")
}

// parseFileChange adds one call for each file that the item changes.
func parseFileChange(item rawjson.Value, kind wire.Kind, b *dialect.Batch) error {
	changes := item.Get("changes")
	if !changes.IsArray() {
		return wire.ErrShape
	}
	for change := range changes.Elements() {
		path, tool, effect := change.Get("path").Text(), wire.EditTool, wire.Written
		if len(path) == 0 {
			return wire.ErrShape
		}
		switch string(change.Get("kind").Text()) {
		case "add":
			effect = wire.Created
		case "update":
			effect = wire.Modified
		case "delete":
			tool, effect = wire.DeleteTool, wire.Deleted
		}
		c := addCall(item, kind, tool, b)
		c.Part = path
		if !b.Omit.Has(wire.OmitDetails) {
			c.Path, c.Args, c.Change = path, change.JSON(), effect
		}
	}
	return nil
}

func readMCPCall(item rawjson.Value, c *wire.Call, b *dialect.Batch) {
	c.Args = item.Get("arguments").Raw()
	c.Target = b.Join(item.Get("server").Text(), []byte{'/'}, item.Get("tool").Text())
	if c.Status != wire.Failed {
		return
	}
	c.Reason = dialect.ErrorMessage(item.Get("error")).Text()
	if bytes.Contains(bytes.ToLower(c.Reason), []byte("approval")) {
		c.Status = wire.Denied
	}
	if len(c.Reason) == 0 { // the tool ran, so the reason is in the server's response
		c.Reason = b.ContentText(item.Get("result").Get("content"))
	}
}

func readTodos(item rawjson.Value) (todos []wire.Todo) {
	for todo := range item.Get("items").Elements() {
		todos = append(todos, wire.Todo{Text: todo.Get("text").String(), Done: todo.Get("completed").IsTrue()})
	}
	return todos
}

// Inspect reads a call's output or to-do list from its item.
func (Dialect) Inspect(evidence wire.Evidence) (contents wire.Contents) {
	e := dialect.ParseEvidence(evidence)
	switch e.Tool {
	case wire.ShellTool:
		contents.Output = dialect.MaybeString(e.Result.Get("aggregated_output"))
	case wire.TodoTool:
		contents.Todos = readTodos(e.Args)
	case wire.TaskTool:
		for _, state := range e.Result.Get("agents_states").Members() {
			contents.Output = dialect.MaybeString(state.Get("message")).Or(contents.Output)
		}
	case "mcp":
		if content := e.Result.Get("result").Get("content"); content.Present() {
			contents.Output = wire.Known(dialect.ContentText(content))
		}
	}
	return contents
}
