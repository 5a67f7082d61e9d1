package render

import (
	"fmt"
	"io"
	"iter"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Tools writes a line for each call as it ends: STATUS, TOOL, TARGET and DETAIL
// with tabs between them, or on a terminal in columns and with the time taken.
func Tools(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	out := sink{w: w}
	for ev := range events {
		if ev.Kind != dedup.CallEnded {
			continue
		}
		c := ev.Call
		status, tool := string(c.Status), OneLine(c.Tool)
		if o.terminal() {
			// An unfinished call has no time, and its longer word takes that room.
			took := fmt.Sprintf("%*s", len("unknown 59m59s")-len(status), elapsed(c.Duration))
			head := o.paint(styleOf(c.Status), status) + o.paint(dim, took) + "  " + o.paint(cyan, pad(clip(tool, 20), 9)) + " "
			out.print(callLine(head, c, detail(c), "", o.Width()-1, o), "\n")
		} else {
			out.print(o.paint(styleOf(c.Status), status), "\t", tool, "\t", OneLine(c.Target), "\t", OneLine(detail(c)), "\n")
		}
		if out.err != nil {
			break
		}
	}
	return out.err
}

// ToolRecords yields a record for each call as it ends. Only with full does it
// have the call's args and result, which hold whole files.
func ToolRecords(events iter.Seq[*dedup.Event], full bool) iter.Seq[decode.Value] {
	return func(yield func(decode.Value) bool) {
		var o object
		for ev := range events {
			if ev.Kind != dedup.CallEnded {
				continue
			}
			c := ev.Call
			o.text("source", ev.Run.Source)
			o.text("session_id", ev.Run.SessionID)
			o.text("call_id", c.ID)
			o.text("tool", c.Tool)
			o.text("outcome", c.Outcome)
			o.text("status", string(c.Status))
			o.text("path", c.Path)
			o.text("command", c.Command)
			o.number("exit_code", c.ExitCode)
			o.text("target", c.Target)
			o.text("change", string(c.Change))
			o.number("lines_added", c.LinesAdded)
			o.number("lines_removed", c.LinesRemoved)
			o.text("started_at", timestamp(c.StartedAt))
			o.number("duration_ms", c.Duration)
			o.text("error", c.Error)
			if full {
				o.raw("args", c.Args)
				o.raw("result", c.Result)
			}
			if !yield(o.end(ev.Wire.Source, ev.Wire.Line)) {
				return
			}
		}
	}
}
