package claude

import (
	"bytes"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// parseUser reads a "user" line, which carries the results of calls. Any text in the line is a
// note, for example about an interruption. It is not the prompt, which the stream never
// includes.
func parseUser(line dialect.Line, parent []byte, b *dialect.Batch) error {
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
		readOutcome(c, partsOf(line.Value, id), b)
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

// resultParts are the parts of a line that describe how one call ended.
type resultParts struct {
	block  rawjson.Value // the tool_result block
	detail rawjson.Value // tool_use_result, which old versions and subagents omit
	meta   rawjson.Value // the entry in tool_result_meta, which old versions omit
}

func (p resultParts) wasDenied() bool {
	return p.meta.Get("permission_decision").Get("decision").Is("reject")
}

func (p resultParts) launchedAsync() bool { return p.detail.Get("status").Is("async_launched") }

// partsOf finds the parts for the call with the given id. tool_use_result names no call, so it
// is used only if the line has a single result.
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

func readOutcome(c *wire.Call, p resultParts, b *dialect.Batch) {
	content := p.block.Get("content")
	c.Result, c.Took = p.detail.Or(content).Raw(), dialect.Duration(p.detail.Get("totalDurationMs").Or(p.detail.Get("durationMs")))
	switch {
	case p.wasDenied():
		c.Status, c.Word, c.Reason = wire.Denied, b.Bytes("reject"), failureReason(content, b)
	case p.block.Get("is_error").IsTrue():
		c.Status, c.Word = wire.Failed, b.Bytes("error")
		c.ExitCode, _ = cutExitCode(content.Quoted())
		if !c.ExitCode.Known {
			c.Reason = failureReason(content, b)
			c.Pending = !p.meta.Present() // old versions report denials only in the run's result
		}
	case !p.detail.Get("backgroundTaskId").IsNull(), p.launchedAsync():
		c.Status, c.Pending = wire.Background, true
	case p.detail.Get("interrupted").IsTrue():
		c.Status, c.Word, c.Reason = wire.Failed, b.Bytes("interrupted"), b.Bytes("interrupted")
	default:
		c.Status, c.Word = wire.OK, b.Bytes("success")
		// A returnCodeInterpretation means that the code was not 0, as when grep finds nothing.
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

func failureReason(content rawjson.Value, b *dialect.Batch) []byte {
	text := b.ContentText(content)
	return bytes.TrimSuffix(bytes.TrimPrefix(text, []byte("<tool_use_error>")), []byte("</tool_use_error>"))
}

// cutExitCode splits the text of a failed command into its leading "Exit code N" and the rest.
// Without that prefix, the code is unknown and rest is the whole text.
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

// parseNotification reads the line that announces the end of a task. A foreground task gets such
// a line too, which then has no effect.
func parseNotification(line dialect.Line, b *dialect.Batch) {
	c := b.AddCall(wire.CallSettled)
	c.ID, c.Word, c.Evidence = line.Get("tool_use_id").Text(), line.Get("status").Text(), line.JSON()
	summary := line.Get("summary").Text()
	c.Took = dialect.Duration(line.Get("usage").Get("duration_ms").Or(line.Get("duration_ms")))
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
	b.Add(wire.Other) // the tracker may change this event to Settled
}

// lastExitCode returns the exit code in a task's summary. It takes the last match, because the
// summary quotes the command first. A subagent's summary is its report, and has no exit code.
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
