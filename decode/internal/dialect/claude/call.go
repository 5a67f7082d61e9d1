package claude

import (
	"bytes"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// toolNames maps Claude Code's tool names to cstream's. cstream uses Cursor's names for every
// agent, so that one query works for all of them.
var toolNames = map[string]string{
	"Bash": wire.ShellTool, "PowerShell": wire.ShellTool, "Read": wire.ReadTool, "Grep": "grep", "Glob": "glob",
	"Edit": wire.EditTool, "MultiEdit": wire.EditTool, "Write": wire.EditTool, "NotebookEdit": wire.EditTool,
	"Task": wire.TaskTool, "Agent": wire.TaskTool, "TodoWrite": wire.TodoTool,
	"WebFetch": "webFetch", "WebSearch": "webSearch", "AskUserQuestion": "askQuestion",
}

// RenameTool returns cstream's name for one of Claude Code's tools, or "" if there is none.
func (Dialect) RenameTool(tool string) string {
	if strings.HasPrefix(strings.ToLower(tool), "mcp__") {
		return "mcp"
	}
	return dialect.LookUpAnyCase(toolNames, tool)
}

func parseToolUse(block rawjson.Value, parent []byte, b *dialect.Batch) error {
	id, name, input := block.Get("id").Text(), block.Get("name").Text(), block.Get("input")
	if len(id) == 0 || len(name) == 0 || !input.IsObject() {
		return wire.ErrShape
	}
	c := b.AddCall(wire.CallStarted)
	c.ID, c.ParentID = id, parent
	if input.Get("run_in_background").IsTrue() {
		b.Line.Cue = cueAsksBackground
	}
	describe(c, name, input, b)
	return nil
}

// describe fills in a call from its tool's name and arguments.
func describe(c *wire.Call, name []byte, input rawjson.Value, b *dialect.Batch) {
	c.Tool, c.Args = name, input.JSON()
	if serverAndTool, ok := bytes.CutPrefix(name, []byte("mcp__")); ok {
		server, tool, _ := bytes.Cut(serverAndTool, []byte("__"))
		c.Tool, c.Target = b.Bytes("mcp"), b.Join(server, []byte{'/'}, tool)
		return
	}
	if common, ok := toolNames[string(name)]; ok {
		c.Tool = b.Bytes(common)
	}
	c.Command = input.Get("command").Text()
	if string(name) == "ExitPlanMode" && c.ParentID == nil {
		c.Planning, c.Plan = true, input.Get("plan").Text()
	}
	if b.Omit.Has(wire.OmitDetails) {
		return
	}
	c.Path = input.Get("file_path").Or(input.Get("notebook_path")).Or(input.Get("path")).Text()
	c.Target = target(input, len(c.Path) > 0, b)
	// Infer the change from the arguments, because the result of a subagent's call omits it.
	switch {
	case string(name) == "Write":
		c.Change, c.LinesAdded = wire.Written, wire.Known(dialect.CountLines(input.Get("content").Quoted()))
	case string(name) == "Edit" && input.Get("old_string").Is(""):
		c.Change = wire.Written
	case string(c.Tool) == wire.EditTool:
		c.Change = wire.Modified
	}
}

func target(input rawjson.Value, hasPath bool, b *dialect.Batch) []byte {
	if todos := input.Get("todos"); todos.IsArray() {
		return b.Bytes(dialect.CurrentTodo(readTodos(todos)))
	}
	for question := range input.Get("questions").Elements() {
		return question.Get("question").Text()
	}
	about := input.Get("pattern").Or(input.Get("url")).Or(input.Get("query"))
	if !hasPath {
		for _, key := range []string{"subject", "skill", "description", "uri", "name", "task_id", "taskId", "bash_id", "shell_id", "reason"} {
			about = about.Or(input.Get(key))
		}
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
