package decode

import (
	"bytes"

	"github.com/cstream/cstream/decode/scan"
)

// Verdict is what an Outcome amounts to.
type Verdict uint8

// The verdicts, in the order in which they win if a result has several keys.
const (
	Unknown Verdict = iota
	Succeeded
	Failed
	Denied
)

// An Outcome is the part of a tool's result that says how the call ended.
type Outcome struct {
	Name    []byte // its key in the result, such as success or rejected
	Verdict Verdict

	Path, Command            scan.Quoted
	ExitCode                 Int
	LinesAdded, LinesRemoved Int
	Diff, Before, After      scan.Quoted // of an edit
	// Reason explains a failure or denial as well as the result can: it is the
	// error if there is one, or else the tool's stderr. Stdout may be any file.
	Reason scan.Quoted
}

func (p *parser) toolResult(t *ToolCall) {
	first, start := p.Peek(), p.Offset()
	t.Result, t.Outcome = nil, Outcome{}
	var best int
	for key := range p.Object() {
		value := p.Peek()
		if value == 'n' || value == 'f' || string(key) == "isBackground" {
			p.Skip()
			continue
		}
		o := p.outcome(key)
		// Whatever the order of the keys, the same one wins.
		rank := int(o.Verdict)*2 + 1
		if value == '{' {
			rank++
		}
		if rank > best || rank == best && bytes.Compare(key, t.Outcome.Name) < 0 {
			t.Outcome, best = o, rank
		}
	}
	if first != 'n' {
		t.Result = p.Since(start)
	}
}

func (p *parser) outcome(name []byte) Outcome {
	o := Outcome{Name: name, Verdict: verdictOf(name)}
	if p.Peek() == '"' {
		o.Reason = p.Quoted()
		return o
	}
	var deleted, errorMessage, reason, note, stderr scan.Quoted
	var content []byte
	var created Int
	var isError bool
	for key := range p.Object() {
		switch string(key) {
		case "path":
			o.Path = p.Quoted()
		case "deletedFile":
			deleted = p.Quoted()
		case "command":
			o.Command = p.Quoted()
		case "exitCode":
			o.ExitCode = p.number()
		case "isError":
			isError = p.True()
		case "linesAdded":
			o.LinesAdded = p.number()
		case "linesCreated":
			created = p.number()
		case "linesRemoved":
			o.LinesRemoved = p.number()
		case "diffString":
			o.Diff = p.Quoted()
		case "beforeFullFileContent":
			o.Before = p.Quoted()
		case "afterFullFileContent":
			o.After = p.Quoted()
		case "error":
			o.Reason = p.reason()
		case "errorMessage":
			errorMessage = p.Quoted()
		case "reason":
			reason = p.Quoted()
		case "message":
			note = p.Quoted()
		case "stderr":
			stderr = p.Quoted()
		case "content":
			content = p.Raw()
		default:
			p.Skip()
		}
	}
	o.Path = firstOf(o.Path, deleted)
	o.LinesAdded = o.LinesAdded.Or(created)
	o.Reason = firstOf(o.Reason, errorMessage, reason, note, stderr)
	if o.Verdict == Succeeded && (isError || o.ExitCode.Value != 0) {
		o.Verdict = Failed
		if len(o.Reason) == 0 {
			p.Within(content, func() { o.Reason = p.firstText() })
		}
	}
	return o
}

// firstText finds the first text in MCP content, which nests it in several ways.
func (p *parser) firstText() (text scan.Quoted) {
	if p.Peek() == '"' {
		return p.Quoted()
	}
	if p.Peek() == '[' {
		for range p.Array() {
			text = firstOf(text, p.firstText())
		}
		return text
	}
	for key := range p.Object() {
		if string(key) == "text" {
			text = p.firstText()
		} else {
			p.Skip()
		}
	}
	return text
}

func verdictOf(name []byte) Verdict {
	const denied = "permissionDenied"
	switch string(name) {
	case "success":
		return Succeeded
	case "rejected":
		return Denied
	case "error", "failure", "timeout":
		return Failed
	}
	switch {
	case bytes.EqualFold(name[max(0, len(name)-len(denied)):], []byte(denied)):
		return Denied
	case bytes.HasSuffix(name, []byte("Error")), bytes.HasSuffix(name, []byte("NotFound")):
		return Failed
	}
	return Unknown
}
