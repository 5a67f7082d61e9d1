package claude

import (
	"bytes"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// Inspect reads the line that ended a call: its result, or its task's notification.
func (Dialect) Inspect(evidence wire.Evidence) (contents wire.Contents) {
	e := dialect.ParseEvidence(evidence)
	p := partsOf(e.Result, []byte(e.ID))
	content := p.detail.Get("content").Or(p.block.Get("content"))
	ran := p.block.Present() && !p.wasDenied()
	switch {
	case e.Tool == wire.TodoTool:
		contents.Todos = readTodos(e.Args.Get("todos"))
	case e.Tool == wire.EditTool:
		contents.Before, contents.After = fileOf(e, p.detail)
	case e.Tool == wire.TaskTool && !p.block.Present():
		contents.Output = dialect.Content(e.Result.Get("summary"))
	case e.Tool == wire.ShellTool && ran:
		contents.Output = wire.Known(commandOutput(p))
	case e.Tool == wire.TaskTool && ran && !p.launchedAsync():
		contents.Output = wire.Known(dialect.ContentText(content))
	case wire.OnlyLooks(e.Tool) && ran && !p.block.Get("is_error").IsTrue():
		contents.Output = listing(p)
	case e.Tool == "mcp" && ran:
		contents.Output = wire.Known(dialect.ContentText(p.block.Get("content")))
	}
	return contents
}

// listing returns what a read or a search gave. Without its detail, that is what the model saw.
func listing(p resultParts) wire.Maybe[string] {
	file := p.detail.Get("file")
	text := dialect.Content(file.Get("content").Or(p.detail.Get("content")))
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

func fileOf(e dialect.Evidence, detail rawjson.Value) (before, after wire.Maybe[string]) {
	before = dialect.Content(detail.Get("originalFile").Or(detail.Get("original_file")))
	after = dialect.Content(detail.Get("content").Or(detail.Get("updated_file")).Or(e.Args.Get("content")))
	switch {
	case before.Known && !after.Known:
		after = edited(before.Value, detail)
	case !before.Known && !detail.IsObject() && e.Prior.Known:
		before, after = e.Prior, after.Or(replaced(e.Prior.Value, e.Args))
	}
	return before, after
}
