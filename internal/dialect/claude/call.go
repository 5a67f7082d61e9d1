package claude

import (
	"bytes"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/rawjson"
)

// toolNames are Cursor's, so that one query fits every agent.
var toolNames = map[string]string{
	"Bash": wire.ShellTool, "PowerShell": wire.ShellTool, "Read": "read", "Grep": "grep", "Glob": "glob",
	"Edit": wire.EditTool, "MultiEdit": wire.EditTool, "Write": wire.EditTool, "NotebookEdit": wire.EditTool,
	"Task": wire.TaskTool, "Agent": wire.TaskTool, "TodoWrite": wire.TodoTool,
	"WebFetch": "webFetch", "WebSearch": "webSearch", "AskUserQuestion": "askQuestion",
}

func toolUse(block rawjson.Value, parent []byte, b *dialect.Batch) error {
	id, name, input := block.Get("id").Text(), block.Get("name").Text(), block.Get("input")
	if len(id) == 0 || len(name) == 0 || !input.IsObject() {
		return wire.ErrShape
	}
	c := b.AddCall(wire.CallStarted)
	c.ID, c.ParentID, c.Tool, c.Args = id, parent, name, input.JSON()
	if serverAndTool, ok := bytes.CutPrefix(name, []byte("mcp__")); ok {
		server, tool, _ := bytes.Cut(serverAndTool, []byte("__"))
		c.Tool, c.Target = b.Word("mcp"), b.Join(server, []byte{'/'}, tool)
		return nil
	}
	if common, ok := toolNames[string(name)]; ok {
		c.Tool = b.Word(common)
	}
	c.Command = input.Get("command").Text()
	if b.Omit.Has(wire.OmitDetails) {
		return nil
	}
	c.Path = input.Get("file_path").Or(input.Get("notebook_path")).Or(input.Get("path")).Text()
	c.Target = target(input, len(c.Path) > 0, b)
	// A subagent's result does not say what the call changed.
	switch {
	case string(name) == "Write":
		c.Change, c.LinesAdded = wire.Written, wire.Known(dialect.Lines(input.Get("content").Quoted()))
	case string(name) == "Edit" && input.Get("old_string").Is(""):
		c.Change = wire.Written
	case string(c.Tool) == wire.EditTool:
		c.Change = wire.Modified
	}
	return nil
}

func target(input rawjson.Value, hasPath bool, b *dialect.Batch) []byte {
	if todos := input.Get("todos"); todos.IsArray() {
		return b.Word(dialect.CurrentTodo(readTodos(todos)))
	}
	for question := range input.Get("questions").Elements() {
		return question.Get("question").Text()
	}
	about := input.Get("pattern").Or(input.Get("url")).Or(input.Get("query"))
	if !hasPath {
		about = about.Or(input.Get("subject")).Or(input.Get("skill")).Or(input.Get("description"))
	}
	return about.Text()
}

func readTodos(list rawjson.Value) (todos []wire.Todo) {
	for todo := range list.Elements() {
		status := todo.Get("status")
		todos = append(todos, wire.Todo{Text: todo.Get("content").String(), Done: status.Is("completed"), Active: status.Is("in_progress")})
	}
	return todos
}
