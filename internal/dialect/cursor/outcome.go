package cursor

import (
	"bytes"
	"slices"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/dialect"
	"github.com/cstream/cstream/internal/scan"
)

// precedence lists statuses from the weakest to the one that wins if a result has
// several keys.
var precedence = []wire.Status{wire.Unknown, wire.OK, wire.Background, wire.Failed, wire.Denied}

// pickOutcome returns the key of a result that says how the call ended, and its
// value. Whatever the order of the keys, the same one wins.
func pickOutcome(result scan.Value) (word []byte, body scan.Value) {
	best := -1
	for key, v := range result.Members() {
		if v.IsNull() || v.IsFalse() || string(key) == "isBackground" {
			continue
		}
		rank := 2 * slices.Index(precedence, statusOf(key))
		if v.IsObject() {
			rank++
		}
		if rank > best || rank == best && bytes.Compare(key, word) < 0 {
			word, body, best = key, v, rank
		}
	}
	return word, body
}

func statusOf(word []byte) wire.Status {
	const denied = "permissionDenied"
	switch string(word) {
	case "success", "uploaded", "registered", "read":
		return wire.OK
	case "stillRunning":
		return wire.Background
	case "rejected":
		return wire.Denied
	case "error", "failure", "timeout", "notFile", "fileBusy", "notFound":
		return wire.Failed
	}
	switch {
	case bytes.EqualFold(word[max(0, len(word)-len(denied)):], []byte(denied)):
		return wire.Denied
	case bytes.HasSuffix(word, []byte("Error")), bytes.HasSuffix(word, []byte("NotFound")):
		return wire.Failed
	case bytes.HasSuffix(word, []byte("Success")):
		return wire.OK
	}
	return wire.Unknown
}

func readOutcome(c *wire.Call, word []byte, body scan.Value, t *toolCall, b *dialect.Batch) {
	c.Word, c.Status = word, statusOf(word)
	if word == nil && c.Whole {
		c.Status = wire.Unfinished
	}
	// An await has the outcome of what it waited for, either bare or inside its own.
	awaited := body.Get("complete")
	if string(word) == "complete" {
		awaited = body
	}
	if !awaited.IsNull() {
		body = awaited
	}
	f := readFields(body)
	c.ExitCode, c.Signal = dialect.Number(f.exitCode), f.signal.Text()
	switch {
	case c.Status != wire.OK && awaited.IsNull():
	case c.ExitCode.Value != 0 || len(c.Signal) > 0 || f.failed:
		c.Status = wire.Failed
	case !awaited.IsNull() && !c.ExitCode.Known:
		c.Status = wire.Unknown
	case !awaited.IsNull():
		c.Status = wire.OK
	case f.running || f.hasProcess && string(c.Tool) == wire.ShellTool || t.result.Get("isBackground").IsTrue():
		c.Status, c.ExitCode, c.Task = wire.Background, wire.Maybe[int64]{}, bytes.Trim(f.task.Raw(), `"`)
	}

	if c.Status == wire.Failed || c.Status == wire.Denied {
		c.Reason = f.reason.Or(body).Text()
		if string(word) == "error" && isRefusal(c.Reason) {
			c.Status = wire.Denied
		}
	}
	if b.Omit.Has(wire.OmitDetails) {
		return
	}
	if len(c.Reason) == 0 && f.failed {
		c.Reason = b.ContentText(body.Get("content"))
	}
	if len(c.Path) == 0 {
		c.Path = f.path.Text()
	}
	if len(c.Command) == 0 {
		c.Command = f.command.Text()
	}
	if f.todos.IsArray() { // the arguments may be only a part of the list
		c.Target = b.Word(dialect.CurrentTodo(readTodos(f.todos)))
	}
	c.LinesAdded, c.LinesRemoved = dialect.Number(f.linesAdded), dialect.Number(f.linesRemoved)
	if c.Status == wire.OK {
		readChange(c, &f)
	}
}

// isRefusal knows the errors of tools that have no outcome for a refusal.
func isRefusal(reason []byte) bool {
	return string(bytes.TrimSpace(reason)) == "Permission denied" || bytes.Contains(bytes.ToLower(reason), []byte("blocked by a hook"))
}

// fields are the members of an outcome that mean something to cstream.
type fields struct {
	exitCode, signal, task, command, todos scan.Value
	path, written                          scan.Value
	linesAdded, linesRemoved               scan.Value
	diff, before, after                    scan.Value
	reason                                 choice
	failed, running, hasProcess            bool
}

func readFields(body scan.Value) (f fields) {
	for key, v := range body.Members() {
		switch string(key) {
		case "exitCode":
			f.exitCode = v
		case "signal":
			f.signal = v
		case "isError":
			f.failed = f.failed || v.IsTrue()
		case "outcome":
			f.failed = f.failed || v.Is("EXECUTE_OUTCOME_FAILED")
		case "isBackground":
			f.running = f.running || v.IsTrue()
		case "stillRunning":
			f.running = f.running || v.IsObject()
		case "shellId":
			f.task, f.hasProcess = v, f.hasProcess || dialect.Number(v).Value != 0
		case "pid":
			f.hasProcess = f.hasProcess || dialect.Number(v).Value != 0
		case "agentId":
			f.task = f.task.Or(v)
		case "command":
			f.command = v
		case "todos":
			f.todos = v
		case "path":
			f.path = v.Or(f.path)
		case "deletedFile":
			f.path = f.path.Or(v)
		case "filePath", "downloadPath":
			f.written = v
		case "linesAdded", "linesCreated":
			f.linesAdded = v
		case "linesRemoved":
			f.linesRemoved = v
		case "diffString":
			f.diff = v
		case "beforeFullFileContent":
			f.before = v
		case "afterFullFileContent":
			f.after = v
		case "error":
			f.reason.offer(dialect.Reason(v), 6)
		case "errorMessage":
			f.reason.offer(v, 5)
		case "clientVisibleError":
			f.reason.offer(v, 4)
		case "reason":
			f.reason.offer(v, 3)
		case "message":
			f.reason.offer(v, 2)
		case "abortReason":
			f.reason.offer(v, 1)
		}
	}
	return f
}
