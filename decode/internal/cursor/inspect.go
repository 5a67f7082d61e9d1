package cursor

import (
	"strings"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/scan"
)

func inspect(e wire.Evidence) wire.Contents {
	if e.Result.Get("path").IsString() { // one of the changes of applyAgentDiff
		return wire.Contents{Before: wire.Content(e.Result.Get("beforeContent")), After: wire.Content(e.Result.Get("afterContent"))}
	}
	_, body := pickOutcome(e.Result)
	contents := wire.Contents{
		Output: output(e.Tool, body),
		Before: wire.Content(body.Get("beforeFullFileContent")),
		After:  wire.Content(body.Get("afterFullFileContent").Or(e.Args.Get("fileText"))),
		Todos:  readTodos(body.Get("todos").Or(e.Args.Get("todos"))),
	}
	// The content of a file that is not text comes as empty.
	deleted := wire.Content(body.Get("prevContent"))
	if deleted.Known && (deleted.Value != "" || wire.Number(body.Get("fileSize")).Value == 0) {
		contents.Before = deleted
	}
	return contents
}

func output(tool string, body scan.Value) (text wire.Maybe[string]) {
	if tool == "mcp" && body.Get("content").Present() {
		return wire.Known(wire.ContentText(body.Get("content")))
	}
	for step := range body.Get("conversationSteps").Elements() {
		text = wire.Content(step.Get("assistantMessage").Get("text")).Or(text)
	}
	both := wire.Content(body.Get("interleavedOutput"))
	stdout, stderr := wire.Content(body.Get("stdout")), wire.Content(body.Get("stderr"))
	if both.Value != "" || !stdout.Known && !stderr.Known {
		return text.Or(both)
	}
	if stdout.Value != "" && stderr.Value != "" && !strings.HasSuffix(stdout.Value, "\n") {
		stdout.Value += "\n"
	}
	return wire.Known(stdout.Value + stderr.Value)
}
