package claude

import (
	"bytes"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// Inspect reads a call's output, file contents and to-do list. The evidence is the line that
// ended the call: either its result or its task's notification.
func (Dialect) Inspect(evidence wire.Evidence) (contents wire.Contents) {
	e := dialect.ParseEvidence(evidence)
	p := partsOf(e.Result, []byte(e.ID))
	content := p.detail.Get("content").Or(p.block.Get("content"))
	ran := p.block.Present() && !p.wasDenied()
	switch {
	case e.Tool == wire.TodoTool:
		contents.Todos = readTodos(e.Args.Get("todos"))
	case e.Tool == wire.EditTool:
		contents.Before, contents.After = fileContents(e, p.detail)
	case e.Tool == wire.TaskTool && !p.block.Present():
		contents.Output = dialect.MaybeString(e.Result.Get("summary"))
	case e.Tool == wire.ShellTool && ran:
		contents.Output = wire.Known(commandOutput(p))
	case e.Tool == wire.TaskTool && ran && !p.launchedAsync():
		contents.Output = wire.Known(dialect.ContentText(content))
	case wire.OnlyLooks(e.Tool) && ran && !p.block.Get("is_error").IsTrue():
		contents.Output = listing(p)
	case e.Tool == "mcp" && ran, (e.Tool == "webFetch" || e.Tool == "webSearch") && ran && !p.block.Get("is_error").IsTrue():
		contents.Output = wire.Known(dialect.ContentText(p.block.Get("content")))
	}
	// A large output is saved to a file, and the stream has only its start or a preview.
	output := contents.Output.Value
	if dialect.Number(p.detail.Get("persistedOutputSize")).Value > int64(len(output)) || strings.HasPrefix(output, "<persisted-output>") {
		contents.Output = dialect.Output(output, true)
	}
	return contents
}

// listing returns the output of a read or a search. If the result has no detail, it returns the
// text that the model saw.
func listing(p resultParts) wire.Maybe[string] {
	file := p.detail.Get("file")
	text := dialect.MaybeString(file.Get("content").Or(p.detail.Get("content")))
	if names := p.detail.Get("filenames"); text.Value == "" && names.IsArray() {
		var b strings.Builder
		for name := range names.Elements() {
			b.WriteString(name.String() + "\n")
		}
		text = wire.Known(b.String())
	}
	if !text.Known {
		return wire.Known(dialect.ContentText(p.block.Get("content")))
	}
	truncated := p.detail.Get("truncated").IsTrue() || file.Get("truncatedByTokenCap").IsTrue() || !p.detail.Get("appliedLimit").IsNull()
	return dialect.Output(text.Value, truncated)
}

func commandOutput(p resultParts) string {
	stdout, stderr := p.detail.Get("stdout"), p.detail.Get("stderr").String()
	switch {
	case !stdout.IsString():
		code, rest := cutExitCode([]byte(dialect.ContentText(p.block.Get("content"))))
		if code.Known {
			rest = bytes.TrimPrefix(rest, []byte{'\n'})
		}
		return string(rest)
	case stderr == "" || stdout.Is(""):
		return stdout.String() + stderr
	}
	return stdout.String() + "\n" + stderr
}

func fileContents(e dialect.Evidence, detail rawjson.Value) (before, after wire.Maybe[string]) {
	before = dialect.MaybeString(detail.Get("originalFile").Or(detail.Get("original_file")))
	after = dialect.MaybeString(detail.Get("content").Or(detail.Get("updated_file")).Or(e.Args.Get("content")))
	switch {
	case before.Known && !after.Known:
		after = contentAfterEdit(before.Value, detail)
	case !before.Known && !detail.IsObject() && e.Prior.Known:
		before, after = e.Prior, after.Or(applyEditArgs(e.Prior.Value, e.Args))
	}
	return before, after
}
