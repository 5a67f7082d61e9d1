package cursor

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// readArgs picks out the arguments that say what a call is about. A call has only a few of these
// keys, so one pass over its arguments is faster than a Get for each key.
func readArgs(args rawjson.Value, c *wire.Call, b *dialect.Batch) {
	var path, pattern, server, other choice
	var serverTool, description, name rawjson.Value
	for key, v := range args.Members() {
		switch string(key) {
		case "command":
			c.Command = v.Text()
		case "path":
			path.offer(v, 3)
		case "targetDirectory":
			path.offer(v, 2)
		case "filePath", "downloadPath":
			path.offer(v, 1)
		case "pattern":
			pattern.offer(v, 5)
		case "globPattern":
			pattern.offer(v, 4)
		case "searchTerm":
			pattern.offer(v, 3)
		case "query":
			pattern.offer(v, 2)
		case "url":
			pattern.offer(v, 1)
		case "providerIdentifier":
			server.offer(v, 3)
		case "serverIdentifier":
			server.offer(v, 2)
		case "server":
			server.offer(v, 1)
		case "toolName":
			serverTool = v
		case "description":
			description = v
		case "title", "targetModeId":
			other.offer(v, 2)
		case "questions":
			for question := range v.Elements() {
				other.offer(question.Get("prompt"), 1)
			}
		case "name":
			name = v
		case "plan":
			c.Plan = v.Text()
		case "taskId":
			if string(c.Tool) == "await" {
				c.WaitsFor = bytes.Trim(v.Raw(), `"`)
			}
		case "todos":
			c.Target = b.Bytes(dialect.CurrentTodo(readTodos(v)))
		case "paths":
			for file := range v.Elements() {
				c.Paths = append(c.Paths, file.Text())
			}
		}
	}
	c.Args, c.Path = args.Raw(), path.Text()
	switch {
	case pattern.Present():
		c.Target = pattern.Text()
	case server.Present() && len(serverTool.Quoted()) > 0:
		c.Target = b.Join(server.Text(), []byte{'/'}, serverTool.Text())
	case server.Present() || len(serverTool.Quoted()) > 0:
		c.Target = server.Or(serverTool).Text()
	case len(description.Quoted()) > 0 && (!path.Present() || string(c.Tool) == wire.TaskTool):
		c.Target = description.Text() // a path is a better target than a description, except for a task
	case len(c.Plan) > 0 && len(name.Quoted()) > 0:
		c.Target = name.Text()
	case len(c.Plan) > 0:
		c.Target, _, _ = bytes.Cut(bytes.TrimLeft(c.Plan, "# \r\n"), []byte{'\n'})
	case other.Present() && !path.Present():
		c.Target = other.Text()
	}
}

// A choice picks among several fields that serve the same purpose. The non-empty string with the
// highest rank wins, whatever the order of the fields in the line.
type choice struct {
	rawjson.Value
	rank int
}

func (c *choice) offer(v rawjson.Value, rank int) {
	if rank > c.rank && len(v.Quoted()) > 0 {
		*c = choice{v, rank}
	}
}

func readTodos(list rawjson.Value) (todos []wire.Todo) {
	for todo := range list.Elements() {
		status := bytes.ToUpper(todo.Get("status").Text())
		todos = append(todos, wire.Todo{
			Text:   todo.Get("content").String(),
			Done:   bytes.HasSuffix(status, []byte("COMPLETED")) || bytes.HasSuffix(status, []byte("CANCELLED")),
			Active: bytes.HasSuffix(status, []byte("PROGRESS")),
		})
	}
	return todos
}
