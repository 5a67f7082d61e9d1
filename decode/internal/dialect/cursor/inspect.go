package cursor

import (
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// Inspect reads a call's result.
func (Dialect) Inspect(evidence wire.Evidence) wire.Contents {
	e := dialect.ParseEvidence(evidence)
	if e.Result.Get("path").IsString() { // one of the changes of applyAgentDiff
		return wire.Contents{Before: dialect.Content(e.Result.Get("beforeContent")), After: dialect.Content(e.Result.Get("afterContent"))}
	}
	_, body := pickOutcome(e.Result)
	contents := wire.Contents{
		Output: listingOf(e.Tool, body).Or(output(e.Tool, body)),
		Before: dialect.Content(body.Get("beforeFullFileContent")),
		After:  dialect.Content(body.Get("afterFullFileContent").Or(e.Args.Get("fileText"))),
		Todos:  readTodos(body.Get("todos").Or(e.Args.Get("todos"))),
	}
	// The content of a file that is not text comes as empty.
	deleted := dialect.Content(body.Get("prevContent"))
	if deleted.Known && (deleted.Value != "" || dialect.Number(body.Get("fileSize")).Value == 0) {
		contents.Before = deleted
	}
	return contents
}

func output(tool string, body rawjson.Value) (text wire.Maybe[string]) {
	if tool == "mcp" && body.Get("content").Present() {
		return wire.Known(dialect.ContentText(body.Get("content")))
	}
	for step := range body.Get("conversationSteps").Elements() {
		text = dialect.Content(step.Get("assistantMessage").Get("text")).Or(text)
	}
	both := dialect.Content(body.Get("interleavedOutput"))
	stdout, stderr := dialect.Content(body.Get("stdout")), dialect.Content(body.Get("stderr"))
	if both.Value != "" || !stdout.Known && !stderr.Known {
		return text.Or(both)
	}
	if stdout.Value != "" && stderr.Value != "" && !strings.HasSuffix(stdout.Value, "\n") {
		stdout.Value += "\n"
	}
	return wire.Known(stdout.Value + stderr.Value)
}
