package dedup

import (
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/fields"
)

// CallFields are the fields of a call's record, as `cstream tools --json` prints it.
var CallFields = fields.Table[*Call]{
	fields.String("source", fields.PathKind, func(c *Call) string { return c.Source }),
	fields.String("session_id", fields.NameKind, func(c *Call) string { return c.SessionID }).Titled("Session"),
	fields.String("call_id", fields.TextKind, func(c *Call) string { return c.ID }),
	fields.String("tool", fields.TextKind, func(c *Call) string { return c.Tool }),
	fields.String("outcome", fields.TextKind, func(c *Call) string { return c.Outcome }),
	fields.OneOf("status", func(c *Call) wire.Status { return c.Status }, CallOK, CallFailed, CallDenied, CallBackground, CallUnfinished, CallUnknown),
	fields.String("path", fields.PathKind, func(c *Call) string { return c.Path }),
	fields.String("command", fields.TextKind, func(c *Call) string { return c.Command }),
	fields.Count("exit_code", func(c *Call) (int64, bool) { return c.ExitCode.Get() }),
	fields.String("target", fields.TextKind, func(c *Call) string { return c.Target }),
	fields.OneOf("change", func(c *Call) wire.Change { return c.Change }, wire.Created, wire.Modified, wire.Deleted, wire.Written),
	fields.Count("lines_added", func(c *Call) (int64, bool) { return c.LinesAdded.Get() }),
	fields.Count("lines_removed", func(c *Call) (int64, bool) { return c.LinesRemoved.Get() }),
	fields.Time("started_at", func(c *Call) time.Time { return c.StartedAt }).Titled("Started"),
	fields.Duration("duration_ms", func(c *Call) (time.Duration, bool) { return c.Duration.Get() }).Titled("Time"),
	fields.String("error", fields.TextKind, func(c *Call) string { return c.Error }),
	fields.String("parent_call_id", fields.TextKind, func(c *Call) string { return c.ParentID }),
	fields.String("run", fields.PathKind, func(c *Call) string { return c.RunID }),
}

// MarshalJSON returns the call's record.
func (c *Call) MarshalJSON() ([]byte, error) { return CallFields.AppendJSON(nil, c), nil }
