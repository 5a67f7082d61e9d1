package render

import (
	"fmt"
	"io"
	"iter"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/internal/sink"
	"github.com/cstream/cstream/internal/style"
)

// Tools writes a line for each call as it ends: STATUS, TOOL, TARGET and DETAIL
// with tabs between them, or on a terminal in columns and with the time taken.
func Tools(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	out := sink.Sink{W: w}
	var line []byte
	for ev := range events {
		if ev.Kind != dedup.CallEnded {
			continue
		}
		c := ev.Call
		status, tool := o.paint(lookOf(c.Status), string(c.Status)), escape.OneLine(c.Tool)
		if o.terminal() {
			out.Print(callLine(toolsHead(c, status, tool, &o), c, detail(c), "", o.Width()-1, &o), "\n")
		} else {
			line = line[:0]
			for _, part := range []string{status, "\t", tool, "\t", escape.OneLine(c.Target), "\t", escape.OneLine(detail(c)), "\n"} {
				line = append(line, part...)
			}
			out.Write(line)
		}
		if out.Err != nil {
			break
		}
	}
	return out.Err
}

func toolsHead(c *dedup.Call, status, tool string, o *Options) string {
	// The longer words are of calls that have no end, and take the room of its time.
	took := style.Elapsed(c.Duration)
	if c.Status == dedup.CallBackground {
		took = ""
	}
	took = fmt.Sprintf("%*s", len("unknown 59m59s")-len(c.Status), took)
	return status + o.paint(style.Dim, took) + "  " + o.paint(style.Cyan, style.Pad(style.Clip(tool, 20), 9)) + " "
}
