package claude

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// user reads the results of calls. Its text is not the prompt, which the stream
// lacks, but such as the note of an interruption.
func user(line dialect.Line, parent []byte, b *dialect.Batch) error {
	content := line.Get("message").Get("content")
	if !content.IsArray() && !content.IsString() {
		return wire.ErrShape
	}
	results := 0
	for block := range content.Elements() {
		if !block.Get("type").Is("tool_result") {
			continue
		}
		results++
		id, isError := block.Get("tool_use_id").Text(), block.Get("is_error")
		if len(id) == 0 || !isError.IsNull() && !dialect.IsBool(isError) {
			return wire.ErrShape
		}
		c := b.AddCall(wire.CallEnded)
		c.ID, c.ParentID, c.Evidence = id, parent, line.JSON()
		toolResult(c, partsOf(line.Value, id), b)
	}
	if results == 0 && parent == nil {
		ev := b.Add(wire.Other)
		ev.Text = b.ContentText(content)
		if line.Get("isSynthetic").IsTrue() && bytes.HasPrefix(ev.Text, []byte("Output token limit hit")) {
			ev.Cue = cueOutputLimit
		}
	}
	return nil
}

// resultParts are the places in a line that tell how one call ended.
type resultParts struct {
	block  rawjson.Value
	detail rawjson.Value // old versions and subagents leave it out
	meta   rawjson.Value // old versions leave it out
}

func (p resultParts) wasDenied() bool {
	return p.meta.Get("permission_decision").Get("decision").Is("reject")
}

func (p resultParts) launchedAsync() bool { return p.detail.Get("status").Is("async_launched") }

func partsOf(line rawjson.Value, id []byte) (p resultParts) {
	results := 0
	for block := range line.Get("message").Get("content").Elements() {
		other := block.Get("tool_use_id").Text()
		if other != nil {
			results++
		}
		if bytes.Equal(other, id) {
			p.block = block
		}
	}
	if results == 1 {
		p.detail = line.Get("tool_use_result")
	}
	for meta := range line.Get("tool_result_meta").Elements() {
		if bytes.Equal(meta.Get("id").Text(), id) {
			p.meta = meta
		}
	}
	return p
}

func toolResult(c *wire.Call, p resultParts, b *dialect.Batch) {
	content := p.block.Get("content")
	c.Result = p.detail.Or(content).Raw()
	switch {
	case p.wasDenied():
		c.Status, c.Word, c.Reason = wire.Denied, b.Word("reject"), reason(content, b)
	case p.block.Get("is_error").IsTrue():
		c.Status, c.Word = wire.Failed, b.Word("error")
		c.ExitCode, _ = cutExitCode(content.Quoted())
		if !c.ExitCode.Known {
			c.Reason = reason(content, b)
			c.Pending = !p.meta.Present() // an old version names refusals only in the run's result
		}
	case !p.detail.Get("backgroundTaskId").IsNull(), p.launchedAsync():
		c.Status, c.Pending = wire.Background, true
	case p.detail.Get("interrupted").IsTrue():
		c.Status, c.Word, c.Reason = wire.Failed, b.Word("interrupted"), b.Word("interrupted")
	default:
		c.Status, c.Word = wire.OK, b.Word("success")
		// With an interpretation the code was not 0, as when grep finds nothing.
		if p.detail.Get("stdout").IsString() && p.detail.Get("returnCodeInterpretation").IsNull() {
			c.ExitCode = wire.Known[int64](0)
		}
		switch {
		case !p.detail.IsObject():
			b.Line.Cue = cueNoDetail
		case !p.detail.Get("scheduledFor").IsNull():
			b.Line.Cue = cueWakeup
		}
		c.MovesTo = p.detail.Get("originalCwd").Or(p.detail.Get("worktreePath")).Text()
		if !b.Omit.Has(wire.OmitDetails) {
			readChange(c, p)
		}
	}
}

func reason(content rawjson.Value, b *dialect.Batch) []byte {
	text := b.ContentText(content)
	return bytes.TrimSuffix(bytes.TrimPrefix(text, []byte("<tool_use_error>")), []byte("</tool_use_error>"))
}

// cutExitCode splits the text of a command that failed.
func cutExitCode(text []byte) (code wire.Maybe[int64], rest []byte) {
	number, ok := bytes.CutPrefix(text, []byte("Exit code "))
	n, size := rawjson.Digits(number)
	if !ok || size == 0 {
		return code, text
	}
	return wire.Known(n), number[size:]
}

func readChange(c *wire.Call, p resultParts) {
	kind, before := p.meta.Get("write_kind").Or(p.detail.Get("type")), p.detail.Get("originalFile")
	switch {
	case p.detail.Get("staged").IsTrue():
		c.Unchanged = true
		return
	case kind.Is("create"), bytes.HasPrefix(p.block.Get("content").Quoted(), []byte("File created successfully at: ")) && !p.detail.Present():
		c.Change = wire.Created
	case kind.Is("update"), len(before.Quoted()) > 0:
		c.Change = wire.Modified
	}
	var added, removed int64
	for hunk := range p.detail.Get("structuredPatch").Elements() {
		for line := range hunk.Get("lines").Elements() {
			switch text := line.Quoted(); {
			case bytes.HasPrefix(text, []byte{'+'}):
				added++
			case bytes.HasPrefix(text, []byte{'-'}):
				removed++
			}
		}
		c.LinesAdded, c.LinesRemoved = wire.Known(added), wire.Known(removed)
	}
}

// notification reads the end of a task. One in the foreground has it too, and
// then it changes nothing.
func notification(line dialect.Line, b *dialect.Batch) {
	c := b.AddCall(wire.CallSettled)
	c.ID, c.Word, c.Evidence = line.Get("tool_use_id").Text(), line.Get("status").Text(), line.JSON()
	summary := line.Get("summary").Text()
	c.ExitCode, c.EndedAt = lastExitCode(summary), timeOf(line.Get("written_at"))
	switch string(c.Word) {
	case "completed":
		c.Status = wire.OK
	case "failed":
		c.Status, c.Reason = wire.Failed, summary
	case "stopped":
		c.Status, c.ExitCode = wire.Background, wire.Maybe[int64]{}
	default:
		c.Status = wire.Unknown
	}
	b.Add(wire.Other) // the tracker may make it Settled
}

// lastExitCode finds the code after the command, which the summary quotes. A
// subagent's summary is its report, and has none.
func lastExitCode(summary []byte) wire.Maybe[int64] {
	lead := "exit code "
	if bytes.HasPrefix(summary, []byte("Monitor ")) {
		lead = "(exit "
	} else if !bytes.HasPrefix(summary, []byte("Background command")) {
		return wire.Maybe[int64]{}
	}
	at := bytes.LastIndex(summary, []byte(lead))
	if at < 0 {
		return wire.Maybe[int64]{}
	}
	n, size := rawjson.Digits(summary[at+len(lead):])
	return wire.Maybe[int64]{Value: n, Known: size > 0}
}
