package opencode

import (
	"bytes"
	"cmp"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

var toolNames = map[string]string{
	"bash": wire.ShellTool, "write": wire.EditTool, "multiedit": wire.EditTool, "patch": wire.EditTool, "apply_patch": wire.EditTool,
	"list": "ls", "todowrite": wire.TodoTool, "webfetch": "webFetch", "websearch": "webSearch", "question": "askQuestion",
}

// RenameTool returns cstream's name for one of OpenCode's tools, or "" if there is none.
func (Dialect) RenameTool(name string) string { return dialect.LookUpAnyCase(toolNames, name) }

// parseCall adds a completed call, since OpenCode prints a call only once it has ended. For a patch,
// it adds one call for each file.
func parseCall(part rawjson.Value, b *dialect.Batch) error {
	name, state := part.Get("tool").String(), part.Get("state")
	if name == "" || !state.IsObject() {
		return wire.ErrShape
	}
	c, details := addCall(name, part, b), state.Get("metadata")
	switch {
	case c.Status == wire.Denied:
	case name == wire.TaskTool:
		b.AddCall(wire.CallsCounted).Subcalls = 1 // the stream hides a subagent's calls, so assume at least one
	case c.Status != wire.OK || string(c.Tool) != wire.EditTool:
	case details.Get("files").IsArray():
		addFiles(c, name, part, b)
	case details.Get("exists").IsFalse():
		c.Change, c.LinesAdded = wire.Created, wire.Known(dialect.CountLines(state.Get("input").Get("content").Quoted()))
	case name == "write" && !details.Get("exists").IsTrue():
		c.Change = wire.Written
	case len(c.Path) == 0: // a patch from an old version, which does not list the files
		b.AddCall(wire.CallsCounted).Subcalls = 1 // so that the run's list of changes counts as incomplete
	default:
		c.Change = wire.Modified
		c.LinesAdded, c.LinesRemoved = dialect.CountDiff(details.Get("diff"))
	}
	return nil
}

func addCall(name string, part rawjson.Value, b *dialect.Batch) *wire.Call {
	state := part.Get("state")
	input, times, failure := state.Get("input"), state.Get("time"), state.Get("error").Text()
	c := b.AddCall(wire.CallEnded)
	c.ID, c.Tool, c.Whole, c.Args = part.Get("callID").Text(), b.Bytes(cmp.Or(toolNames[name], name)), true, input.Raw()
	c.Path, c.StartedAt, c.EndedAt = input.Get("filePath").Or(input.Get("path")).Text(), dialect.UnixTime(times.Get("start")), dialect.UnixTime(times.Get("end"))
	switch string(c.Tool) {
	case wire.ShellTool:
		c.Command, c.ExitCode = input.Get("command").Text(), dialect.Number(state.Get("metadata").Get("exit"))
	case wire.TodoTool:
		c.Target = b.Bytes(dialect.CurrentTodo(readTodos(input)))
	default:
		c.Target = input.Get("pattern").Or(input.Get("url")).Or(input.Get("query")).Or(input.Get("description")).Text()
	}
	c.Word, c.Result, c.Reason = state.Get("status").Text(), state.Raw(), failure
	wasKilled := c.Command != nil && !c.ExitCode.Known && state.Get("metadata").Get("exit").Present() // as after a timeout
	switch {
	case bytes.HasPrefix(failure, []byte("The user rejected permission")):
		c.Status, b.Line.Cue = wire.Denied, cueRejected
	case bytes.HasPrefix(failure, []byte("The user has specified a rule")):
		c.Status = wire.Denied
	case string(c.Word) == "error", c.ExitCode.Value != 0, wasKilled, name == "invalid":
		c.Status = wire.Failed
	case string(c.Word) == "completed":
		c.Status = wire.OK
	default:
		c.Status = wire.Unknown
	}
	return c
}

// addFiles describes each file of a patch. The first file goes into the call c, and each other file
// gets a new call. A moved file is reported as deleted at its old path and written at its new path.
func addFiles(c *wire.Call, name string, part rawjson.Value, b *dialect.Batch) {
	add := func(path rawjson.Value, change wire.Change) {
		if c.Change != "" {
			c = addCall(name, part, b)
		}
		c.Path, c.Change = path.Text(), change
	}
	for file := range part.Get("state").Get("metadata").Get("files").Elements() {
		switch kind := string(file.Get("type").Text()); kind {
		case "move":
			add(file.Get("filePath"), wire.Deleted)
			add(file.Get("movePath"), wire.Written)
		default:
			add(file.Get("filePath"), cmp.Or(map[string]wire.Change{"add": wire.Created, "delete": wire.Deleted}[kind], wire.Modified))
		}
		c.LinesAdded, c.LinesRemoved, c.Evidence = dialect.Number(file.Get("additions")), dialect.Number(file.Get("deletions")), file.JSON()
	}
}

func readTodos(input rawjson.Value) (todos []wire.Todo) {
	for todo := range input.Get("todos").Elements() {
		status := todo.Get("status")
		todos = append(todos, wire.Todo{Text: todo.Get("content").String(), Done: status.Is("completed") || status.Is("cancelled"), Active: status.Is("in_progress")})
	}
	return todos
}

// Inspect reads a call's output, its to-do list, or its file's content. Only old versions of OpenCode
// print the whole file. With newer versions, the content is known only if the run itself wrote the file.
func (Dialect) Inspect(evidence wire.Evidence) (contents wire.Contents) {
	e := dialect.ParseEvidence(evidence)
	details := e.Result.Get("metadata")
	switch output := details.Get("display").Get("text").Or(e.Result.Get("output")); {
	case e.Tool == wire.TodoTool:
		contents.Todos = readTodos(e.Args)
	case e.Tool == wire.EditTool:
		file := details.Get("filediff").Or(e.Result)
		contents.Before = dialect.MaybeString(file.Get("before")).Or(e.Prior)
		contents.After = dialect.MaybeString(file.Get("after").Or(e.Args.Get("content"))).Or(dialect.Replaced(e.Prior, e.Args.Get("oldString"), e.Args.Get("newString")))
	case output.IsString():
		contents.Output = dialect.Output(output.String(), details.Get("truncated").IsTrue())
	}
	return contents
}
