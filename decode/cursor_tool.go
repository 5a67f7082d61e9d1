package decode

import (
	"bytes"

	"github.com/cstream/cstream/decode/scan"
)

// A ToolCall is what one event says of a call. Its start and its completion
// each tell a part; package dedup puts them together.
type ToolCall struct {
	ID, Name               []byte
	StartedAt, CompletedAt Int // Unix milliseconds
	Args                   Args
	Result                 []byte // JSON
	Outcome                Outcome
}

// Args are the arguments that say what a call is about.
type Args struct {
	Raw []byte // JSON

	Path, Command, Pattern, URL, Description, Plan scan.Quoted
	Server, ServerTool                             scan.Quoted // of an MCP call
}

func (p *parser) orEmpty(t *ToolCall) *ToolCall {
	if t == nil {
		return extend(&p.tools)
	}
	return t
}

func (p *parser) toolCall() *ToolCall {
	const suffix = "ToolCall"
	t := extend(&p.tools)
	var function []byte
	for key := range p.Object() {
		switch {
		case p.Peek() == 'n':
			p.Skip()
		case len(key) > len(suffix) && string(key[len(key)-len(suffix):]) == suffix:
			t.Name = key[:len(key)-len(suffix)]
			p.tool(t)
		case string(key) == "function":
			function = p.Raw()
		case string(key) == "toolCallId":
			t.ID = p.Text()
		case string(key) == "startedAtMs":
			t.StartedAt = p.time()
		case string(key) == "completedAtMs":
			t.CompletedAt = p.time()
		default:
			p.Skip()
		}
	}
	if t.Name == nil && function != nil {
		p.Within(function, func() { p.function(t) })
	}
	return t
}

func (p *parser) tool(t *ToolCall) {
	for key := range p.Object() {
		switch string(key) {
		case "args":
			t.Args, _ = p.args()
		case "result":
			p.toolResult(t)
		default:
			p.Skip()
		}
	}
}

// function reads the other form of a call, whose arguments are JSON in a
// string. If they are not JSON, that string stands for them.
func (p *parser) function(t *ToolCall) {
	for key := range p.Object() {
		switch string(key) {
		case "name":
			t.Name = p.Text()
		case "result":
			p.toolResult(t)
		case "arguments":
			if t.Args, _ = p.args(); bytes.HasPrefix(t.Args.Raw, []byte{'"'}) {
				var args Args
				if p.Within(p.Unquote(t.Args.Raw[1:len(t.Args.Raw)-1]), func() { args, _ = p.args() }) {
					t.Args = args
				}
			}
		default:
			p.Skip()
		}
	}
}

// query reads an interaction query, which may hold the only copy of a call's
// arguments, under a key named for its kind.
func (p *parser) query() *ToolCall {
	t := extend(&p.tools)
	for range p.Object() {
		for key := range p.Object() {
			var id []byte
			switch string(key) {
			case "args":
				t.Args, id = p.args()
			case "toolCallId":
				id = p.Text()
			default:
				p.Skip()
			}
			if len(id) > 0 {
				t.ID = id
			}
		}
	}
	return t
}

func (p *parser) args() (a Args, callID []byte) {
	// Where two names serve for one thing, the order of preference is fixed.
	var directory, filePath, glob, term, query, serverID, server scan.Quoted
	first, start := p.Peek(), p.Offset()
	for key := range p.Object() {
		switch string(key) {
		case "path":
			a.Path = p.Quoted()
		case "targetDirectory":
			directory = p.Quoted()
		case "filePath":
			filePath = p.Quoted()
		case "command":
			a.Command = p.Quoted()
		case "pattern":
			a.Pattern = p.Quoted()
		case "globPattern":
			glob = p.Quoted()
		case "searchTerm":
			term = p.Quoted()
		case "query":
			query = p.Quoted()
		case "url":
			a.URL = p.Quoted()
		case "description":
			a.Description = p.Quoted()
		case "plan":
			a.Plan = p.Quoted()
		case "providerIdentifier":
			a.Server = p.Quoted()
		case "serverIdentifier":
			serverID = p.Quoted()
		case "server":
			server = p.Quoted()
		case "toolName":
			a.ServerTool = p.Quoted()
		case "toolCallId":
			callID = p.Text()
		default:
			p.Skip()
		}
	}
	a.Path = firstOf(a.Path, directory, filePath)
	a.Pattern = firstOf(a.Pattern, glob, term, query)
	a.Server = firstOf(a.Server, serverID, server)
	if first != 'n' {
		a.Raw = p.Since(start)
	}
	return a, callID
}
