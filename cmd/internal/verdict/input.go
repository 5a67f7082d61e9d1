package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// An inputTally counts the problems of one input. It is reset when that input ends.
type inputTally struct {
	damagedLines, binaryLines, warnings   Quota
	nonJSONBytes, nonJSONOmitted, untyped int // bytes shown, lines omitted, values with no type

	hasRun    bool
	explained bool // stderr has already said why the input has no run
}

// Event reports problems with the input itself, such as warnings and lines that are not JSON. Runs
// are judged by Run.
func (j *Judge) Event(ev *dedup.Event) {
	switch ev.Kind {
	case dedup.RunStarted:
		j.input.hasRun = true
	case dedup.RunEnded:
		j.runShowsFailure = ev.Input.IsRecording && ev.Run.Record.Failure() != ""
	case dedup.Warning:
		what := "the agent reports an error: "
		if ev.Run != nil { // the run may still succeed, and is judged when it ends
			what = "warning from the agent: "
		}
		if isOld := ev.Run != nil && ev.Input.IsRegularFile; (!isOld || !j.SkipsOldWarnings) && j.input.warnings.Allows(MaxErrors) {
			j.Stderr.Say(j.At(ev.Input.Name, ev.Line, what+cmp.Or(j.Stderr.Quote(ev.Note), "it gives no message")))
		}
	case dedup.NonJSONLine:
		j.printNonJSON(ev.Note)
	case dedup.Untyped:
		j.input.untyped++
	case dedup.InputEnded:
		j.endInput(j.name(ev.Input.Name))
	}
}

func (j *Judge) printNonJSON(line string) {
	room := maxNonJSONBytes - j.input.nonJSONBytes
	if len(line) >= room {
		j.input.nonJSONOmitted++
	}
	if room > 0 {
		j.input.nonJSONBytes += len(line) + 1
		j.Stderr.print(display.Head(j.Stderr.Mask(line), room) + "\n")
	}
}

func (j *Judge) endInput(name string) {
	in, s := j.input, j.Stderr
	j.input = inputTally{}
	s.SayCount(name+": skipped ", in.damagedLines.Over(MaxErrors)+in.binaryLines.Over(1), "more damaged line", "")
	s.SayCount(name+": did not show ", in.warnings.Over(MaxErrors), "more error event", "")
	s.SayCount(name+": left out ", in.nonJSONOmitted, "line", " with no event, past the first 64 KiB")
	s.SayCount(name+": ignored ", in.untyped, "JSON value", " with no type")
	if !in.hasRun && !in.explained && !j.Verbatim {
		j.noRun(name + ": it has events, but no run begins in it")
	}
}

func (j *Judge) noRun(message string) {
	if j.emptyInputs.Allows(MaxWarnings) {
		j.failProcess(Because(RunFailed, message))
	}
}

// Error reports an error of the decoder.
func (j *Judge) Error(err error) {
	var line *decode.LineError
	var input *decode.InputError
	switch {
	case errors.As(err, &line):
		j.lineError(line)
	case errors.As(err, &input):
		j.input.explained = true
		j.inputError(j.name(input.Source), input.Err)
	}
}

func (j *Judge) lineError(e *decode.LineError) {
	switch {
	case errors.As(e.Err, new(*wire.ForeignError)):
		j.input.explained = true
		j.Report(Unusable, j.At(e.Source, e.Line, e.Err.Error()+"; --verbatim -q can still query it"))
	case errors.Is(e.Err, decode.ErrNotUTF8):
		j.Stderr.Say(j.At(e.Source, e.Line, "not UTF-8, so some characters are lost; was it saved in another encoding?"))
	case errors.Is(e.Err, decode.ErrBinary):
		j.skip(e, j.input.binaryLines.Allows(1))
	default:
		j.skip(e, j.input.damagedLines.Allows(MaxErrors))
	}
}

func (j *Judge) skip(e *decode.LineError, say bool) {
	j.skippedLine = true
	if say {
		what := e.Err.Error() + "; line skipped"
		// The Reason uses the input's own name, not j.name, because a report refers to the input by that
		// name.
		j.Add(Because(Incomplete, fmt.Sprintf("%s:%d: %s", e.Source, e.Line, what)))
		j.Stderr.Say(j.At(e.Source, e.Line, what))
	}
}

func (j *Judge) inputError(name string, err error) {
	var abort *decode.Abort
	switch {
	case errors.As(err, &abort):
		j.Stopped(abort.Cause)
	case errors.Is(err, decode.ErrEmptyFolder):
		j.noRun(name + ": no events; " + err.Error())
	case errors.Is(err, decode.ErrNoEvents):
		j.noRun(name + ": no events" + j.noEventsHint())
	case errors.Is(err, io.ErrUnexpectedEOF):
		j.Report(Unusable, fmt.Sprintf("cannot read all of %s: the gzip data is cut short", name))
	case errors.Is(err, fs.ErrNotExist):
		j.Report(Unusable, fmt.Sprintf("cannot read %s: %v%s", safeName(name), WithoutPath(err), missingFlagHint(name)))
	default:
		j.Report(Unusable, fmt.Sprintf("cannot read %s: %v", safeName(name), WithoutPath(err)))
	}
}

// noEventsHint guesses why an input has no events.
func (j *Judge) noEventsHint() string {
	const format = "; was the agent started with --output-format stream-json"
	switch in := &j.input; {
	case in.binaryLines > 0:
		return "; it is not text; is it compressed in a format other than gzip, or UTF-16 without a byte-order mark?"
	case in.untyped > 0 || in.damagedLines > 0:
		return "; are the events wrapped in other JSON, or indented and also prefixed or coloured?"
	case in.nonJSONBytes > 0:
		return format + "?"
	case j.ChildStderr != nil && j.ChildStderr.hasWritten:
		return "" // the child has said why on its stderr
	case j.Agent != nil:
		return "; " + j.Agent.SetupHint
	}
	return format + ", and is it signed in and trusted in its folder?"
}

// safeName returns as much of an unreadable file's name as is safe to print. The name may really be
// a whole command line in quotes, with an API key in it.
func safeName(name string) string {
	end := strings.IndexAny(name, " \t\n=")
	extension := filepath.Ext(name)
	isFile := extension != "" && len(extension) <= len(".ndjson") && !strings.Contains(name, " -") && !strings.Contains(name, "=")
	if end < 0 || isFile {
		return name
	}
	return name[:end+1] + "…"
}

// missingFlagHint returns a hint if a file's name looks like a prompt, a query or a command.
func missingFlagHint(name string) string {
	if strings.Contains(name, " ") && !strings.ContainsAny(name, `/\`) {
		return "; put -p before a prompt, -q before a query, or -- before a command"
	}
	return ""
}

// WithoutPath returns the cause inside an *fs.PathError, and any other error unchanged. Use it when the
// message already names the file.
func WithoutPath(err error) error {
	var failed *fs.PathError
	if errors.As(err, &failed) {
		return failed.Err
	}
	return err
}
