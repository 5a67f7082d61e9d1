package decode

import (
	"slices"

	"github.com/cstream/cstream/decode/scan"
)

// message is what the content blocks of an event hold.
type message struct {
	text, thought scan.Quoted
	blocks        int
	toolUse       bool
}

func (p *parser) message() (m message) {
	if p.Peek() == '"' {
		return message{text: p.Quoted()}
	}
	for key := range p.Object() {
		switch {
		case string(key) != "content":
			p.Skip()
		case p.Peek() == '"':
			m = message{text: p.Quoted()}
		default:
			m = p.content()
		}
	}
	return m
}

func (p *parser) content() (m message) {
	// Nearly always there is one block, and these stay on the stack.
	var textRoom, thoughtRoom [4]scan.Quoted
	texts, thoughts := textRoom[:0], thoughtRoom[:0]
	for range p.Array() {
		var kind []byte
		var text, thought scan.Quoted
		for key := range p.Object() {
			switch string(key) {
			case "type":
				kind = p.Text()
			case "text":
				text = p.Quoted()
			case "thinking":
				thought = p.Quoted()
			default:
				p.Skip()
			}
		}
		m.blocks++
		switch string(kind) {
		case "text":
			texts = append(texts, text)
		case "thinking":
			thoughts = append(thoughts, firstOf(thought, text))
		case "tool_use":
			m.toolUse = true
		}
	}
	m.text, m.thought = p.join(texts), p.join(thoughts)
	return m
}

// join joins strings before they are unescaped, which mends a surrogate pair
// that is split between two of them.
func (p *parser) join(parts []scan.Quoted) scan.Quoted {
	if len(parts) == 1 {
		return parts[0]
	}
	if len(parts) == 0 {
		return nil
	}
	start := len(p.joined)
	for _, part := range parts {
		p.joined = append(p.joined, part...)
	}
	return slices.Clip(p.joined[start:])
}
