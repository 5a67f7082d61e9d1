package decode

import (
	"github.com/cstream/cstream/decode/internal/agents"
	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
)

// Agents lists the agents whose streams this package can read. The default, Cursor's CLI,
// comes first.
func Agents() (list []*wire.Agent) {
	for _, entry := range agents.All {
		list = append(list, entry.Agent)
	}
	return list
}

// A LineParser decodes single lines, without the context of a stream. The zero value is ready
// to use.
type LineParser struct{ batch dialect.Batch }

// Parse returns the events of one JSON object. They are valid until the next call. It returns
// nil if the line is damaged or is not an object.
func (p *LineParser) Parse(line []byte) []Event {
	b := &p.batch
	b.Reset()
	if v := b.Tree.Parse(line); !v.IsObject() || agents.Parse(b, 1, v) != nil {
		return nil
	}
	return b.Events
}
