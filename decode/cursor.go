package decode

import "github.com/cstream/cstream/decode/scan"

// A parser picks Cursor's fields out of JSON. What it returns is on loan until
// recycle.
type parser struct {
	scan.Scanner
	details []Detail
	tools   []ToolCall
	members []scan.Member
	joined  []byte // content blocks laid end to end
	shape   shape
}

func (p *parser) recycle() {
	p.Recycle()
	p.details, p.tools, p.members, p.joined = p.details[:0], p.tools[:0], p.members[:0], p.joined[:0]
	p.shape = shape{}
}

// maxMembers keeps a Value's index small. No event of Cursor's comes near it.
const maxMembers = 32

// envelope holds the fields whose meaning depends on the event's type. Keys
// come in any order, so they wait for the end of the object.
type envelope struct {
	kind, subtype, callID []byte
	text, result, problem scan.Quoted
	message               message
	tool, query           *ToolCall
	stamp                 []byte
	isError, claude       bool
}

// event consumes one value into ev. Its Kind is Noise if it is no event.
func (p *parser) event(ev *Event) {
	var e envelope
	d := extend(&p.details)
	ev.Detail = d
	p.Peek()
	start, first := p.Offset(), len(p.members)
	for key := range p.Object() {
		p.Peek()
		from := p.Offset()
		switch string(key) {
		case "type":
			e.kind = p.Text()
		case "subtype":
			e.subtype = p.Text()
		case "session_id":
			ev.SessionID = p.Text()
		case "timestamp_ms":
			ev.Time, e.stamp = p.time(), p.Since(from)
		case "model_call_id":
			d.ModelCallID = p.Text()
		case "message":
			e.message = p.message()
		case "text":
			e.text = p.Quoted()
		case "call_id":
			e.callID = p.Text()
		case "tool_call":
			e.tool = p.toolCall()
		case "query":
			e.query = p.query()
		case "cwd":
			d.Cwd = p.Text()
		case "model":
			d.Model = p.Text()
		case "attempt":
			d.Attempt = p.number()
		case "result":
			e.result = p.Quoted()
		case "is_error":
			e.isError = p.True()
		case "error":
			e.problem = p.reason()
		case "request_id":
			d.RequestID = p.Text()
		case "duration_ms":
			d.Duration = p.milliseconds()
		case "usage":
			d.Usage = p.usage()
		case "claude_code_version":
			e.claude = p.Raw() != nil
		default:
			p.Skip()
		}
		if len(p.members)-first < maxMembers {
			p.members = append(p.members, scan.Member{Key: key, Value: p.Since(from)})
		}
	}
	ev.Raw = p.Since(start)
	if len(p.members)-first < maxMembers {
		d.members = p.members[first:]
	}
	if p.Err() != nil {
		p.details = p.details[:len(p.details)-1]
		return
	}
	p.interpret(ev, &e)
}

// interpret fills in the fields of ev that depend on its type.
func (p *parser) interpret(ev *Event, e *envelope) {
	ev.Kind = kindOf(e.kind, e.subtype)
	switch ev.Kind {
	case Assistant, User:
		p.setText(ev, e.message.text)
		ev.Thought = p.Unquote(e.message.thought)
		if e.message.toolUse {
			ev.err = ErrClaudeCode
		} else if ev.Kind == Assistant && e.message.blocks == 1 {
			p.shape.learn(ev, e.message.text, e.stamp)
		}
	case Thinking, ThinkingDone:
		p.setText(ev, e.text)
		p.shape.learn(ev, e.text, e.stamp)
	case Init:
		if e.claude {
			ev.err = ErrClaudeCode
		}
	case ToolStarted, ToolCompleted:
		if ev.Tool = p.orEmpty(e.tool); e.callID != nil {
			ev.Tool.ID = e.callID
		}
	case Query:
		ev.Tool = p.orEmpty(e.query)
	case Result:
		ev.Failed = e.isError || e.subtype != nil && string(e.subtype) != "success"
		if ev.Failed {
			e.result = firstOf(e.result, e.problem, e.message.text)
		}
		ev.Text = p.Unquote(e.result)
	case Error:
		ev.Text = p.Unquote(firstOf(e.message.text, e.problem, e.text))
	}
}

func (p *parser) setText(ev *Event, text scan.Quoted) {
	if ev.Text = p.Unquote(text); len(ev.Text) != len(text) {
		ev.LowHalf, ev.HighHalf = text.Halves()
	}
}

func kindOf(kind, subtype []byte) Kind {
	is := func(name string) bool { return string(subtype) == name }
	switch string(kind) {
	case "assistant":
		return Assistant
	case "thinking":
		if is("completed") {
			return ThinkingDone
		}
		return Thinking
	case "tool_call":
		if is("started") {
			return ToolStarted
		} else if is("completed") {
			return ToolCompleted
		}
	case "system":
		if is("init") {
			return Init
		}
	case "connection":
		if is("reconnecting") {
			return Reconnecting
		} else if is("reconnected") {
			return Reconnected
		}
	case "user":
		return User
	case "interaction_query":
		return Query
	case "retry":
		return Retry
	case "result":
		return Result
	case "error":
		return Error
	}
	if kind == nil {
		return Noise
	}
	return Other
}

// reason reads an error that is either a string or an object with a message.
func (p *parser) reason() (text scan.Quoted) {
	if p.Peek() == '"' {
		return p.Quoted()
	}
	for key := range p.Object() {
		if string(key) == "message" {
			text = p.Quoted()
		} else {
			p.Skip()
		}
	}
	return text
}

// firstOf returns the first string that is not empty, or else the first.
func firstOf(choices ...scan.Quoted) scan.Quoted {
	for _, q := range choices {
		if len(q) > 0 {
			return q
		}
	}
	return choices[0]
}
