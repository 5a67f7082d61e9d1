package gen

import (
	"fmt"
	"strings"
)

// A call is a read, an edit, a search or a command.
type call struct {
	id, tool   string
	name, path string
	file       string // what was read, or the content before an edit
	added      string // the text that an edit inserted at the start of the file
	commands   []string
	output     string
	exitCode   int
}

func (c call) command() string { return strings.Join(c.commands, " && ") }

func (g *generator) call() call {
	c := call{id: g.id(), name: names[g.IntN(len(names))], file: g.source(1 + g.IntN(g.fileSize))}
	c.path = fmt.Sprintf("%s/%s/%s.go", cwd, names[g.IntN(len(names))], c.name)
	switch n := g.IntN(10); {
	case n < 3:
		c.tool = "read"
	case n < 5:
		c.tool, c.added = "edit", g.source(1+len(c.file)/20)
	case n < 6:
		c.tool, c.output = "grep", g.source(g.IntN(400))
	default:
		c.tool, c.output, c.exitCode = "shell", g.source(len(c.file)/4), g.IntN(4)/3
		for range 1 + g.IntN(4) {
			c.commands = append(c.commands, "go test -run "+names[g.IntN(len(names))]+" ./"+c.name)
		}
	}
	return c
}
