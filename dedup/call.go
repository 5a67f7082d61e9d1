package dedup

import (
	"bytes"
	"cmp"
	"time"

	"github.com/cstream/cstream/decode/wire"
)

// The ways in which a call ends. Package wire explains them.
const (
	CallOK         = wire.OK
	CallFailed     = wire.Failed
	CallDenied     = wire.Denied
	CallBackground = wire.Background
	CallUnfinished = wire.Unfinished
	CallUnknown    = wire.Unknown
)

// A Call is a tool call. A string that does not apply is empty. A Call marshals to the JSON record
// that `cstream tools --json` prints.
type Call struct {
	Source, RunID, SessionID string
	Number                   int // its position among the run's calls, from 1
	Line                     int // the line of the latest event about the call

	ID, Tool string
	ParentID string // if a subagent made this call, the call that started the subagent
	Path     string // relative to the run's folder if inside it, with forward slashes
	Command  string
	Target   string // what the call is about, for display: the command, pattern, URL, task or path
	Planning bool   // the call's tool creates a plan

	StartedAt time.Time

	// The remaining fields are set once the call has ended.
	Status                   wire.Status
	Outcome                  string // the agent's own name for how the call ended
	Error                    string // why it failed or was denied, in one short line
	ExitCode                 wire.Maybe[int64]
	Change                   wire.Change
	LinesAdded, LinesRemoved wire.Maybe[int64]
	Duration                 wire.Maybe[time.Duration]

	dir          string             // the run's folder
	reason       string             // Error before it was shortened
	file         *FileChange        // set only for a ChangeTool
	prior        wire.Maybe[string] // the file's content, as the run's earlier calls left it
	pathIsUnsure bool
	args, result []byte
	evidence     []byte // if set, Contents reads this instead of result
	agent        *wire.Agent
	masker       Masker
	pairing
}

// Clone returns a copy of a borrowed call that is safe to keep.
func (c *Call) Clone() *Call {
	kept := *c
	kept.args = bytes.Clone(c.args)
	kept.ownResult()
	return &kept
}

// Brief is like Clone, but leaves out the arguments and the result, which may hold whole files.
func (c *Call) Brief() *Call {
	kept := *c
	kept.args, kept.result, kept.evidence, kept.prior = nil, nil, nil, wire.Maybe[string]{}
	return &kept
}

func (c *Call) ownResult() { c.result, c.evidence = bytes.Clone(c.result), bytes.Clone(c.evidence) }

// Args returns the call's arguments as the agent's own JSON, or nil.
func (c *Call) Args() []byte { return c.maskJSON(c.args) }

// Result returns the result of a call that has ended, as the agent's own JSON, or nil.
func (c *Call) Result() []byte { return c.maskJSON(c.result) }

func (c *Call) maskJSON(value []byte) []byte {
	if c.masker == nil {
		return value
	}
	return c.masker.JSON(value)
}

// Contents returns what the call printed and changed. It parses the call's JSON anew each time.
func (c *Call) Contents() wire.Contents {
	contents := c.inspect()
	if c.masker != nil {
		for _, text := range []*string{&contents.Output.Value, &contents.Before.Value, &contents.After.Value} {
			*text = c.masker.String(*text)
		}
		for i, todo := range contents.Todos {
			contents.Todos[i].Text = c.masker.String(todo.Text)
		}
	}
	return contents
}

func (c *Call) inspect() wire.Contents {
	switch {
	case c.file != nil:
		return wire.Contents{Before: c.file.Before, After: c.file.After}
	case c.agent == nil || c.agent.Format == nil:
		return wire.Contents{}
	}
	e := wire.Evidence{ID: c.ID, Tool: c.Tool, Prior: c.prior, Args: c.args, Result: c.evidence}
	if e.Result == nil {
		e.Result = c.result
	}
	return c.agent.Format.Inspect(e)
}

// A Masker hides secrets. Package render/mask has an implementation, and documents these methods.
type Masker interface {
	String(text string) string
	JSON(value []byte) []byte
	Fingerprint(text string) (masked, key string)
}

// Masked returns a copy whose fields and methods hide the secrets that m knows. The copy shares c's
// buffers, so the copy of a borrowed call is valid only as long as c is.
func (c *Call) Masked(m Masker) Call {
	masked := *c
	masked.Path, masked.Command = m.String(c.Path), m.String(c.Command)
	switch c.Target {
	case c.Command:
		masked.Target = masked.Command
	case c.Path:
		masked.Target = masked.Path
	default:
		masked.Target = m.String(c.Target)
	}
	// Mask before shortening, since the masker would not recognize a truncated secret.
	masked.Error = shorten(m.String(cmp.Or(c.reason, c.Error)))
	masked.masker, masked.dir, masked.reason, masked.pairing = m, m.String(c.dir), "", pairing{}
	return masked
}

// Agent returns the agent of the call's run.
func (c *Call) Agent() *wire.Agent { return c.agent }

// IsUnfinishedEdit reports whether the call began to write or delete a file, but its run ended
// before the call did. The file may or may not have changed.
func (c *Call) IsUnfinishedEdit() bool {
	return c.Status == CallUnfinished && c.Path != "" && (c.Tool == wire.EditTool || c.Tool == wire.DeleteTool)
}
