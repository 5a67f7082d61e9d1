package dedup

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/scan"
)

// CallStatus says how a tool call ended.
type CallStatus string

// The ways in which a call ends.
const (
	CallOK         CallStatus = "ok"
	CallFailed     CallStatus = "failed"
	CallDenied     CallStatus = "denied"
	CallUnfinished CallStatus = "unfinished" // its run ended first
	CallUnknown    CallStatus = "unknown"    // it completed with an outcome of no known meaning
)

// PlanTool is the tool whose call carries a plan.
const PlanTool = "createPlan"

// A Call is a tool call. The same Call comes with CallStarted and CallEnded,
// and is on loan until the latter. A string that does not apply is empty.
type Call struct {
	ID, Tool string
	Path     string // relative to the run's folder if inside it, with forward slashes
	Command  string
	Target   string // what a person would name: the command, pattern, URL, task or path

	StartedAt decode.Int // Unix milliseconds
	Args      []byte     // JSON

	// The rest is known once the call has ended.
	Status                   CallStatus
	Outcome                  string // Cursor's word for the ending
	Error                    string // why it failed or was denied, in one short line
	ExitCode                 decode.Int
	Change                   Change
	LinesAdded, LinesRemoved decode.Int
	Duration                 decode.Int // in milliseconds
	Result                   []byte     // JSON

	key     callKey
	number  int        // in its run, from 1; 0 if only a query has told of it
	stamped decode.Int // the timestamp_ms of its start
}

// describe adds what an event tells of the call. It never takes a fact away,
// since either of a call's events may lack arguments.
func (c *Call) describe(t *decode.ToolCall, cwd string) {
	if c.Tool == "" {
		c.Tool = string(t.Name)
	}
	c.StartedAt = t.StartedAt.Or(c.StartedAt)
	a := &t.Args
	// An empty object may hold the place of arguments that came earlier.
	if len(a.Raw) == 0 || len(a.Raw) <= len("{}") && len(c.Args) > 0 || bytes.Equal(a.Raw, c.Args) {
		return
	}
	c.Args = append(c.Args[:0], a.Raw...)
	c.Path = cmp.Or(relative(a.Path.String(), cwd), c.Path)
	c.Command = cmp.Or(a.Command.String(), c.Command)
	c.Target = cmp.Or(c.Command, a.Pattern.String(), a.URL.String(), serverTool(a), c.task(a), c.Target, c.Path)
}

func serverTool(a *decode.Args) string {
	if len(a.Server) > 0 && len(a.ServerTool) > 0 {
		return a.Server.String() + "/" + a.ServerTool.String()
	}
	return a.Server.String() + a.ServerTool.String()
}

// task returns the description, unless it only remarks on a file or a command.
func (c *Call) task(a *decode.Args) string {
	if c.Command != "" || c.Path != "" && c.Tool != "task" {
		return ""
	}
	return a.Description.String()
}

// conclude fills in the rest from the call's completion.
func (c *Call) conclude(wire *decode.Event, cwd string) {
	o := &wire.Tool.Outcome
	if c.Path == "" {
		c.Path = relative(o.Path.String(), cwd)
	}
	if c.Command == "" {
		c.Command = o.Command.String()
	}
	c.Target = cmp.Or(c.Target, c.Command, c.Path)
	c.Outcome, c.Result, c.ExitCode = string(o.Name), wire.Tool.Result, o.ExitCode
	c.LinesAdded, c.LinesRemoved = o.LinesAdded, o.LinesRemoved

	// Cursor's two clocks differ by some 100 ms, so they are mixed only at need.
	c.Duration = between(c.StartedAt, wire.Tool.CompletedAt).
		Or(between(c.stamped, wire.Time)).
		Or(between(c.StartedAt.Or(c.stamped), wire.Tool.CompletedAt.Or(wire.Time)))

	switch o.Verdict {
	case decode.Succeeded:
		c.Status, c.Change = CallOK, changeOf(c.Tool, o)
		if c.Change == Created {
			c.LinesRemoved = decode.Int{Known: true}
		}
	case decode.Failed:
		if c.Status, c.Error = CallFailed, shortLine(o.Reason); c.Error == "" && c.ExitCode.Value != 0 {
			c.Error = "exit " + strconv.FormatInt(c.ExitCode.Value, 10)
		}
	case decode.Denied:
		c.Status, c.Error = CallDenied, shortLine(o.Reason)
	case decode.Unknown:
		c.Status = CallUnknown
	}
}

func between(start, end decode.Int) decode.Int {
	if !start.Known || !end.Known || end.Value < start.Value {
		return decode.Int{}
	}
	return decode.Int{Value: end.Value - start.Value, Known: true}
}

// shortLine returns the first line of text that is not blank, along with the
// next if it only introduces that one.
func shortLine(text scan.Quoted) string {
	const limit = 200
	var short string
	for len(text) > 0 && len(short) < limit && (short == "" || strings.HasSuffix(short, ":")) {
		var line scan.Quoted
		line, text = text.CutLine()
		short = strings.TrimSpace(short + " " + strings.TrimSpace(line.String()))
	}
	if len(short) <= limit {
		return short
	}
	end := limit - len("…")
	for !utf8.RuneStart(short[end]) {
		end--
	}
	return short[:end] + "…"
}
