package cursor

import (
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// Inspect reads a call's output, file contents and to-do list from its result and arguments.
func (Dialect) Inspect(evidence wire.Evidence) wire.Contents {
	e := dialect.ParseEvidence(evidence)
	if e.Result.Get("path").IsString() { // one of the changes of applyAgentDiff
		return wire.Contents{Before: dialect.MaybeString(e.Result.Get("beforeContent")), After: dialect.MaybeString(e.Result.Get("afterContent"))}
	}
	_, body := pickOutcome(e.Result)
	output, truncated := listingOf(e.Tool, body)
	output = output.Or(outputOf(e.Tool, body))
	if truncated || isSavedElsewhere(body, len(output.Value)) {
		output = dialect.Output(output.Value, true)
	}
	contents := wire.Contents{
		Output: output,
		Before: dialect.MaybeString(body.Get("beforeFullFileContent")),
		After:  dialect.MaybeString(body.Get("afterFullFileContent").Or(e.Args.Get("fileText"))),
		Todos:  readTodos(body.Get("todos").Or(e.Args.Get("todos"))),
	}
	// A deleted binary file is reported with empty content, so empty content counts as known
	// only if the file's size is 0.
	deleted := dialect.MaybeString(body.Get("prevContent"))
	if deleted.Known && (deleted.Value != "" || dialect.Number(body.Get("fileSize")).Value == 0) {
		contents.Before = deleted
	}
	return contents
}

// isSavedElsewhere reports whether an output was saved to a file because it was too large for the
// stream. shown is how many bytes of the output the stream has. For an MCP tool, the file's location
// is in the content blocks of the response.
func isSavedElsewhere(v rawjson.Value, shown int) bool {
	if location := v.Get("outputLocation"); location.IsObject() {
		size := dialect.Number(location.Get("sizeBytes"))
		return !size.Known || size.Value > int64(shown)
	}
	for block := range v.Get("content").Elements() {
		if text := block.Get("text"); isSavedElsewhere(block, len(text.String())) || isSavedElsewhere(text, len(text.Get("text").String())) {
			return true
		}
	}
	return false
}

// outputOf returns an MCP tool's response, a subagent's last message or a command's output.
func outputOf(tool string, body rawjson.Value) (text wire.Maybe[string]) {
	if tool == "mcp" && body.Get("content").Present() {
		return wire.Known(dialect.ContentText(body.Get("content")))
	}
	for step := range body.Get("conversationSteps").Elements() {
		text = dialect.MaybeString(step.Get("assistantMessage").Get("text")).Or(text)
	}
	both := dialect.MaybeString(body.Get("interleavedOutput"))
	stdout, stderr := dialect.MaybeString(body.Get("stdout")), dialect.MaybeString(body.Get("stderr"))
	if both.Value != "" || !stdout.Known && !stderr.Known {
		return text.Or(both)
	}
	if stdout.Value != "" && stderr.Value != "" && !strings.HasSuffix(stdout.Value, "\n") {
		stdout.Value += "\n"
	}
	return wire.Known(stdout.Value + stderr.Value)
}
