package render

import (
	"fmt"
	"io"
	"iter"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// Tools writes a line for each tool call as it ends. The line has four fields separated by tabs: the
// status, the tool, the target (such as a path or a command), and what the call changed or why it did
// not succeed. On a terminal the line has aligned columns instead, and also shows the time taken.
func Tools(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	return runView(NewTools(w, o), events)
}

// NewTools returns a View that writes what [Tools] writes.
func NewTools(w io.Writer, o Options) View { return &toolList{Sink: display.Sink{W: w}, Options: o} }

type toolList struct {
	display.Sink
	Options
	line []byte
}

func (l *toolList) Event(ev *dedup.Event) error {
	if ev.Kind != dedup.CallEnded {
		return l.Err
	}
	c := ev.Call
	status, tool := l.paint(statusColor(c.Status), string(c.Status)), display.OneLine(c.Tool)
	if l.terminal() {
		l.Print(callLine(toolsHead(c, status, tool, &l.Options), c, detail(c), "", l.Width()-1, &l.Options), "\n")
		return l.Err
	}
	l.line = l.line[:0]
	for _, part := range []string{status, "\t", tool, "\t", display.OneLine(c.Target), "\t", display.OneLine(detail(c)), "\n"} {
		l.line = append(l.line, part...)
	}
	l.Write(l.line)
	return l.Err
}

func (l *toolList) Close() error { return l.Err }

func toolsHead(c *dedup.Call, status, tool string, o *Options) string {
	// The status and the time share one column. The longest statuses belong to calls that have not
	// ended, which have no time to show.
	took := display.Elapsed(c.Duration.Get())
	if c.Status == dedup.CallBackground {
		took = ""
	}
	took = fmt.Sprintf("%*s", len("unknown 59m59s")-len(c.Status), took)
	return status + o.paint(display.Dim, took) + "  " + o.paint(display.Cyan, display.Pad(display.Clip(tool, 20), 9)) + " "
}
