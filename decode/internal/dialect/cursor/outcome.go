package cursor

import (
	"bytes"
	"slices"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// precedence lists statuses from lowest to highest. If a result has several keys, the key with
// the highest status wins.
var precedence = []wire.Status{wire.Unknown, wire.OK, wire.Background, wire.Failed, wire.Denied}

// pickOutcome returns the key of a result that says how the call ended, such as "success", and
// that key's value. The choice does not depend on the order of the keys.
func pickOutcome(result rawjson.Value) (outcome []byte, body rawjson.Value) {
	best := -1
	for key, v := range result.Members() {
		if v.IsNull() || v.IsFalse() || string(key) == "isBackground" {
			continue
		}
		rank := 2 * slices.Index(precedence, statusOf(key))
		if v.IsObject() {
			rank++
		}
		if rank > best || rank == best && bytes.Compare(key, outcome) < 0 {
			outcome, body, best = key, v, rank
		}
	}
	return outcome, body
}

func statusOf(outcome []byte) wire.Status {
	const denied = "permissionDenied"
	switch string(outcome) {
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
	case bytes.EqualFold(outcome[max(0, len(outcome)-len(denied)):], []byte(denied)):
		return wire.Denied
	case bytes.HasSuffix(outcome, []byte("Error")), bytes.HasSuffix(outcome, []byte("NotFound")):
		return wire.Failed
	case bytes.HasSuffix(outcome, []byte("Success")):
		return wire.OK
	}
	return wire.Unknown
}

func readOutcome(c *wire.Call, outcome []byte, body rawjson.Value, t *toolCall, b *dialect.Batch) {
	c.Word, c.Status = outcome, statusOf(outcome)
	if outcome == nil && c.Whole {
		c.Status = wire.Unfinished
	}
	// An await takes the outcome of the command that it waited for. The "complete" object with
	// that outcome is either directly in the result, or inside the await's own outcome.
	awaited := body.Get("complete")
	if string(outcome) == "complete" {
		awaited = body
	}
	if !awaited.IsNull() {
		body = awaited
	}
	c.ExitCode, c.Signal = dialect.Number(body.Get("exitCode")), body.Get("signal").Text()
	failed := body.Get("isError").IsTrue() || body.Get("outcome").Is("EXECUTE_OUTCOME_FAILED")
	switch {
	case c.Status != wire.OK && awaited.IsNull(): // the key alone decides
	case c.ExitCode.Value != 0 || len(c.Signal) > 0 || failed:
		c.Status = wire.Failed
	case !awaited.IsNull() && !c.ExitCode.Known:
		c.Status = wire.Unknown
	case !awaited.IsNull():
		c.Status = wire.OK
	case isRunning(c, body) || t.result.Get("isBackground").IsTrue():
		task := body.Get("shellId").Or(body.Get("agentId"))
		c.Status, c.ExitCode, c.Task = wire.Background, wire.Maybe[int64]{}, bytes.Trim(task.Raw(), `"`)
	}

	if c.Status == wire.Failed || c.Status == wire.Denied {
		c.Reason = failureReason(body)
		if string(outcome) == "error" && isRefusal(c.Reason) {
			c.Status = wire.Denied
		}
	}
	if b.Omit.Has(wire.OmitDetails) {
		return
	}
	if len(c.Reason) == 0 && failed {
		c.Reason = b.ContentText(body.Get("content"))
	}
	if len(c.Path) == 0 {
		c.Path = body.Get("path").Or(body.Get("deletedFile")).Text()
	}
	if len(c.Command) == 0 {
		c.Command = body.Get("command").Text()
	}
	if todos := body.Get("todos"); todos.IsArray() { // the arguments may be only a part of the list
		c.Target = b.Bytes(dialect.CurrentTodo(readTodos(todos)))
	}
	c.LinesAdded = dialect.Number(body.Get("linesAdded").Or(body.Get("linesCreated")))
	c.LinesRemoved = dialect.Number(body.Get("linesRemoved"))
	if c.Status == wire.OK {
		readChange(c, body)
	}
}

// isRunning reports whether a call that succeeded has left its work in the background.
func isRunning(c *wire.Call, body rawjson.Value) bool {
	hasProcess := dialect.Number(body.Get("shellId")).Value != 0 || dialect.Number(body.Get("pid")).Value != 0
	return body.Get("isBackground").IsTrue() || body.Get("stillRunning").IsObject() || hasProcess && string(c.Tool) == wire.ShellTool
}

// failureReason returns why a call failed or was denied. The body may itself be the reason, as a
// plain string.
func failureReason(body rawjson.Value) []byte {
	if text := dialect.ErrorMessage(body.Get("error")).Text(); len(text) > 0 {
		return text
	}
	return firstString(body, "errorMessage", "clientVisibleError", "reason", "message", "abortReason").Or(body).Text()
}

// isRefusal reports whether an error message means that the call was denied. Some tools have no
// separate outcome for a denial.
func isRefusal(reason []byte) bool {
	return string(bytes.TrimSpace(reason)) == "Permission denied" || bytes.Contains(bytes.ToLower(reason), []byte("blocked by a hook"))
}

// firstString returns the first non-empty string among the values of keys.
func firstString(object rawjson.Value, keys ...string) rawjson.Value {
	for _, key := range keys {
		if v := object.Get(key); v.IsString() && len(v.Quoted()) > 0 {
			return v
		}
	}
	return rawjson.Value{}
}

// parseNotification reads the notification that a background task has ended, and adds it as a completed await
// of the task. If the status is not recognised, it adds nothing, so the task still counts as running.
func parseNotification(line dialect.Line, b *dialect.Batch) {
	word := line.Get("status").Text()
	status := map[string]wire.Status{
		"success": wire.OK, "completed": wire.OK, "error": wire.Failed, "failed": wire.Failed, "aborted": wire.Unfinished,
	}[strings.TrimPrefix(strings.ToLower(string(word)), "background_task_status_")]
	if status == "" {
		return
	}
	c := b.AddCall(wire.CallEnded)
	c.Tool, c.Whole, c.IsNews, c.WaitsFor = b.Bytes("await"), true, true, bytes.Trim(line.Get("task_id").Raw(), `"`)
	c.Status, c.Word, c.Target, c.Reason = status, word, line.Get("title").Text(), firstString(line.Value, "detail", "summary").Text()
}
