package pi

import (
	"bytes"
	"cmp"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

var toolNames = map[string]string{"bash": wire.ShellTool, "powershell": wire.ShellTool, "write": wire.EditTool, "find": "glob"}

// RenameTool returns cstream's name for one of pi's tools, or "" if there is none.
func (Dialect) RenameTool(name string) string { return dialect.LookUpAnyCase(toolNames, name) }

func parseCall(line dialect.Line, b *dialect.Batch) error {
	name, kind := line.Get("toolName").Text(), wire.CallStarted
	if len(name) == 0 {
		return wire.ErrShape
	}
	if string(line.Type) == "tool_execution_end" {
		kind = wire.CallEnded
	}
	c, args := b.AddCall(kind), line.Get("args")
	c.ID, c.Tool, c.Args = line.Get("toolCallId").Text(), b.Bytes(cmp.Or(toolNames[string(name)], string(name))), args.Raw()
	c.Path, c.Command, c.Target = args.Get("path").Or(args.Get("file_path")).Text(), args.Get("command").Text(), args.Get("pattern").Or(args.Get("url")).Text()
	c.Path = bytes.TrimPrefix(c.Path, []byte("@")) // pi ignores a leading @ too
	switch string(name) {
	case "write":
		c.Change = wire.Written
	case "edit":
		c.Change = wire.Modified
	}
	if kind == wire.CallEnded {
		readOutcome(c, line, b)
	}
	return nil
}

func readOutcome(c *wire.Call, line dialect.Line, b *dialect.Batch) {
	result, isShell := line.Get("result"), string(c.Tool) == wire.ShellTool
	c.Status, c.Word, c.Result, c.Took = wire.OK, b.Bytes("success"), result.Raw(), dialect.Duration(line.Get("durationMs"))
	c.ExitCode = dialect.Number(result.Get("structuredContent").Get("exit_code")).Or(wire.Maybe[int64]{Known: isShell && !line.Get("isError").IsTrue()})
	if line.Get("isError").IsTrue() || c.ExitCode.Value != 0 {
		c.Status, c.Word, c.Reason = wire.Failed, b.Bytes("error"), b.ContentText(result.Get("content"))
	}
	if isShell && c.Status == wire.Failed { // the last line of output gives the reason; in old versions, it is the only source of the exit code
		c.Reason = c.Reason[bytes.LastIndexByte(c.Reason, '\n')+1:]
		code, size := rawjson.Digits(bytes.TrimPrefix(c.Reason, []byte("Command exited with code ")))
		c.ExitCode = c.ExitCode.Or(wire.Maybe[int64]{Value: code, Known: size > 0 && bytes.HasPrefix(c.Reason, []byte("Command"))})
	}
	if details := result.Get("details"); c.Change == wire.Modified && !b.Omit.Has(wire.OmitDetails) {
		c.LinesAdded, c.LinesRemoved = dialect.CountDiff(details.Get("patch").Or(details.Get("diff")))
	}
}

// Inspect reads a call's output or its file's content. The content is known only if the run itself
// wrote the file.
func (Dialect) Inspect(evidence wire.Evidence) (contents wire.Contents) {
	e := dialect.ParseEvidence(evidence)
	if e.Tool != wire.EditTool && e.Result.Present() {
		details := e.Result.Get("structuredContent")
		text := dialect.MaybeString(details.Get("output")).Or(wire.Known(dialect.ContentText(e.Result.Get("content"))))
		truncated := details.Get("truncated").IsTrue() || !details.IsObject() && e.Result.Get("details").Get("truncation").Get("truncated").IsTrue()
		return wire.Contents{Output: dialect.Output(text.Value, truncated)}
	}
	after := e.Prior
	for edit := range e.Args.Get("edits").Elements() {
		after = dialect.Replaced(after, edit.Get("oldText"), edit.Get("newText"))
	}
	if !e.Args.Get("edits").IsArray() { // a write, or an edit from an old version of pi
		after = dialect.MaybeString(e.Args.Get("content")).Or(dialect.Replaced(after, e.Args.Get("oldText"), e.Args.Get("newText")))
	}
	return wire.Contents{Before: e.Prior, After: after}
}
