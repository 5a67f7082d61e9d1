package dedup

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/runpath"
)

// merge adds what one event says about the call. It reports whether the call got a new target or
// its first arguments. It never clears a field, since any of a call's events may omit some.
func (c *Call) merge(t *wire.Call) (changed bool) {
	hadArgs, target := hasArgs(c.args), c.Target
	if c.Tool == "" {
		c.Tool = string(t.Tool)
	}
	c.ParentID, c.Planning = latest(c.ParentID, t.ParentID), c.Planning || t.Planning
	if !t.StartedAt.IsZero() {
		c.toolStartedAt, c.StartedAt = t.StartedAt, t.StartedAt
	}
	// A later event may carry an empty object in place of the arguments that came earlier.
	if hasArgs(t.Args) || len(c.args) == 0 {
		c.args = append(c.args[:0], t.Args...)
	}
	if len(t.Path) > 0 && string(t.Path) != c.givenPath && (c.Path == "" || t.Args != nil || t.Change == wire.Written) {
		c.givenPath, c.pathIsUnsure = string(t.Path), t.PathIsUnsure
		c.Path = c.relative(c.givenPath)
	}
	if len(t.Paths) > 0 {
		var names []string
		for _, path := range t.Paths {
			names = append(names, c.relative(string(path)))
		}
		c.subject = strings.Join(names, ", ")
	}
	c.Command, c.subject, c.waitsFor = latest(c.Command, t.Command), latest(c.subject, t.Target), latest(c.waitsFor, t.WaitsFor)
	c.Target = cmp.Or(c.Command, c.subject, c.Path)
	if t.Change != "" {
		c.intent = t.Change
	}
	c.intendedLines = t.LinesAdded.Or(c.intendedLines)
	return c.Target != target || !hadArgs && hasArgs(c.args)
}

// hasArgs reports whether a call's JSON arguments are more than an empty object.
func hasArgs(args []byte) bool { return len(args) > len("{}") }

// latest returns now, or old if now is empty. It allocates only if the two differ.
func latest(old string, now []byte) string {
	if len(now) == 0 || string(now) == old {
		return old
	}
	return string(now)
}

// conclude fills in the call's outcome from the event that says how it ended.
func (c *Call) conclude(ev *wire.Event) {
	t := ev.Call
	c.Status, c.Outcome, c.ExitCode = t.Status, latest(c.Outcome, t.Word), t.ExitCode
	c.LinesAdded, c.LinesRemoved = t.LinesAdded, t.LinesRemoved
	if t.Result != nil {
		c.result = t.Result
	}
	if t.Evidence != nil {
		c.evidence = t.Evidence
	}
	// A tool's clock and the stream's differ by some 100 ms, so mixing them is the last resort.
	c.Duration = between(c.toolStartedAt, t.EndedAt).
		Or(between(c.eventTime, ev.Time)).
		Or(between(c.StartedAt, cmp.Or(t.EndedAt, ev.Time))).
		Or(t.Took)

	switch c.Status {
	case CallOK:
		if t.Unchanged {
			break
		}
		c.Change = c.intent
		if c.Change == wire.Created {
			c.LinesAdded, c.LinesRemoved = c.intendedLines, wire.Known[int64](0)
		}
	case CallFailed, CallDenied:
		c.reason = cmp.Or(exitReason(t), firstLine(t.Reason), c.reason)
		c.Error = shorten(c.reason)
	}
}

// exitReason returns the signal or exit code with which a command failed, or "". It does not pick a
// line of the command's output as the cause, since any line could mislead.
func exitReason(t *wire.Call) string {
	switch {
	case bytes.HasPrefix(t.Signal, []byte("SIG")):
		return string(t.Signal)
	case len(t.Signal) > 0:
		return "signal " + string(t.Signal)
	case t.ExitCode.Value != 0 && t.Status == CallFailed:
		return "exit " + strconv.FormatInt(t.ExitCode.Value, 10)
	}
	return ""
}

func between(start, end time.Time) wire.Maybe[time.Duration] {
	if start.IsZero() || end.IsZero() || end.Before(start) {
		return wire.Maybe[time.Duration]{}
	}
	return wire.Known(end.Sub(start))
}

const (
	maxError  = 200
	maxReason = 8 << 10 // room for any secret that starts within maxError
)

// firstLine returns the first line of text that is not blank. If the line ends in a colon, the next
// line is joined to it.
func firstLine(text []byte) (first string) {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		first = strings.TrimSpace(first + " " + string(line[:min(len(line), maxReason)]))
		if len(first) >= maxError || first != "" && !strings.HasSuffix(first, ":") {
			break
		}
	}
	return first
}

func shorten(line string) string {
	if len(line) <= maxError {
		return line
	}
	return display.Short(line, maxError-len("…"))
}

// relative makes a path relative to the run's folder if the path is inside that folder. It tries the
// folder's name both as given and with links resolved.
func (c *Call) relative(path string) string {
	path = runpath.Relative(path, c.dir)
	if c.realDir != "" && runpath.IsAbsolute(path) {
		return runpath.Relative(path, c.realDir)
	}
	return path
}
