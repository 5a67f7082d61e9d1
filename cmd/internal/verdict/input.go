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
	"github.com/cstream/cstream/internal/cut"
)

// inputTally starts again with each input.
type inputTally struct {
	damagedLines, binaryLines, warnings quota
	proseSize, proseCut, untyped        int // bytes written, and lines left out

	hasRun    bool
	explained bool // why it has no run has been said
}

func (v *Verdict) event(ev *dedup.Event) {
	switch ev.Kind {
	case dedup.RunStarted:
		v.input.hasRun = true
	case dedup.Text, dedup.MessageWithdrawn:
		v.revision(ev)
	case dedup.Warning:
		if v.input.warnings.allows(maxFaults) {
			v.SayAt(ev.Input.Name, ev.Line, "the agent reports an error: "+cmp.Or(v.Stderr.Quote(ev.Note), "it gives no message"))
		}
	case dedup.Prose:
		v.prose(ev.Note)
	case dedup.Untyped:
		v.input.untyped++
	case dedup.InputEnded:
		v.endInput(v.name(ev.Input.Name))
	}
}

func (v *Verdict) revision(ev *dedup.Event) {
	if !v.ShowsDeltas || ev.Input.IsRegularFile || !v.revisions.allows(maxFaults) {
		return
	}
	message := "a message differs from its deltas, some of which may be lost, so it is printed again whole"
	if ev.Kind == dedup.MessageWithdrawn {
		message = "the agent withdrew the message that it had begun, so the last paragraph is void"
	}
	v.SayAt(ev.Input.Name, ev.Line, message)
}

func (v *Verdict) prose(line string) {
	room := maxProse - v.input.proseSize
	if len(line) >= room {
		v.input.proseCut++
	}
	if room > 0 {
		v.input.proseSize += len(line) + 1
		v.Stderr.print(cut.Head(v.Stderr.Mask(line), room) + "\n")
	}
}

func (v *Verdict) endInput(name string) {
	in, s := v.input, v.Stderr
	v.input = inputTally{}
	s.sayCount(name+": skipped ", in.damagedLines.over(maxFaults)+in.binaryLines.over(1), "more damaged line", "")
	s.sayCount(name+": did not show ", in.warnings.over(maxFaults), "more error event", "")
	s.sayCount(name+": left out ", in.proseCut, "line", " with no event, past the first 64 KiB")
	s.sayCount(name+": ignored ", in.untyped, "JSON value", " with no type")
	if !in.hasRun && !in.explained && !v.Verbatim {
		v.noRun(name + ": no run begins in it, although it has events")
	}
}

func (v *Verdict) noRun(message string) {
	v.failed = true
	if v.emptyInputs.allows(maxVerdicts) {
		v.Stderr.Say(message)
	}
}

// Error takes an error of the decoder.
func (v *Verdict) Error(err error) {
	var line *decode.LineError
	var input *decode.InputError
	switch {
	case errors.As(err, &line):
		v.lineError(line)
	case errors.As(err, &input):
		v.input.explained = true
		v.inputError(v.name(input.Source), input.Err)
	}
}

func (v *Verdict) lineError(e *decode.LineError) {
	switch {
	case errors.As(e.Err, new(*wire.ForeignError)):
		v.unusable, v.input.explained = true, true
		v.SayAt(e.Source, e.Line, e.Err.Error()+"; --verbatim -q can still query it")
	case errors.Is(e.Err, decode.ErrNotUTF8):
		v.SayAt(e.Source, e.Line, "not UTF-8, so some characters are lost; was it saved in another encoding?")
	case errors.Is(e.Err, decode.ErrBinary):
		v.skip(e, v.input.binaryLines.allows(1))
	default:
		v.skip(e, v.input.damagedLines.allows(maxFaults))
	}
}

func (v *Verdict) skip(e *decode.LineError, say bool) {
	v.damaged, v.skippedLine = true, true
	if say {
		v.SayAt(e.Source, e.Line, e.Err.Error()+"; line skipped")
	}
}

func (v *Verdict) inputError(name string, err error) {
	var abort *decode.Abort
	switch {
	case errors.As(err, &abort):
		v.Stopped(abort.Cause)
	case errors.Is(err, decode.ErrEmptyFolder):
		v.noRun(name + ": no events; " + err.Error())
	case errors.Is(err, decode.ErrNoEvents):
		v.noRun(name + ": no events" + v.hint())
	case errors.Is(err, io.ErrUnexpectedEOF):
		v.Unusable(fmt.Errorf("cannot read all of %s: the gzip data is cut short", name))
	case errors.Is(err, fs.ErrNotExist):
		v.Unusable(fmt.Errorf("cannot read %s: %w%s", missingName(name), WithoutPath(err), missingFlag(name)))
	default:
		v.Unusable(fmt.Errorf("cannot read %s: %w", missingName(name), WithoutPath(err)))
	}
}

// hint guesses why an input has no events.
func (v *Verdict) hint() string {
	const format = "; was the agent started with --output-format stream-json"
	switch in := &v.input; {
	case in.binaryLines > 0:
		return "; it is not text; is it compressed by other than gzip, or UTF-16 without a byte-order mark?"
	case in.untyped > 0 || in.damagedLines > 0:
		return "; are they wrapped in other JSON, or indented behind a prefix or colour codes?"
	case in.proseSize > 0:
		return format + "?"
	case v.ChildStderr != nil && v.ChildStderr.spoke:
		return "" // it has said why
	case v.Agent != nil:
		return "; " + v.Agent.Launch.Hint
	}
	return format + ", and is it signed in and trusted in its folder?"
}

// missingName returns the name of a file that cannot be read, as far as it is safe
// to repeat. It may be a whole command line in quotes, with a key in it.
func missingName(name string) string {
	end := strings.IndexAny(name, " \t\n=")
	extension := filepath.Ext(name)
	isFile := extension != "" && len(extension) <= len(".ndjson") && !strings.Contains(name, " -") && !strings.Contains(name, "=")
	if end < 0 || isFile {
		return name
	}
	return name[:end+1] + "…"
}

// missingFlag has a word for a file's name that looks like a query or a prompt.
func missingFlag(name string) string {
	switch {
	case strings.ContainsAny(name, `/\`):
	case strings.HasPrefix(name, "."):
		return "; a query needs -q"
	case strings.Contains(name, " "):
		return "; a prompt needs -p, a query -q, and a command --"
	}
	return ""
}

// WithoutPath drops the operation and path from an error whose message is
// about to name the file anyway.
func WithoutPath(err error) error {
	var failed *fs.PathError
	if errors.As(err, &failed) {
		return failed.Err
	}
	return err
}
