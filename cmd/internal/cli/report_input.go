package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/scan"
)

// inputTally starts again with each input.
type inputTally struct {
	damaged, errors     quota
	noiseSize, noiseCut int    // bytes written, and lines left out
	hint                string // what the noise suggests, should there be no events
	hasRun              bool
}

func (r *reporter) original(wire *decode.Event) {
	switch {
	case wire.Kind == decode.Noise:
		r.noise(wire.Raw)
	case wire.Kind == decode.EndOfInput:
		r.endInput(r.source.name(wire.Source))
	case wire.Kind == decode.Error && !r.flags.verbatim && r.input.errors.allows(maxFaults):
		r.at(wire.Source, wire.Line, "the agent reports an error: "+quote(cmp.Or(string(wire.Text), string(wire.Raw))))
	}
}

func (r *reporter) noise(line []byte) {
	room := maxNoise - r.input.noiseSize
	if len(line) >= room {
		r.input.noiseCut++
	}
	if room > 0 {
		if bytes.IndexByte(line, 0) >= 0 {
			r.input.hint = "it is not text; is it compressed by other than gzip, or UTF-16 without a byte-order mark?"
		} else if r.input.hint == "" && bytes.Contains(line, []byte(`"type`)) {
			r.input.hint = "are they wrapped in other JSON, or indented behind a prefix or colour codes?"
		}
		r.input.noiseSize += len(line) + 1
		r.print(strings.ToValidUTF8(string(line[:min(len(line), room)]), "") + "\n")
	}
}

func (r *reporter) endInput(name string) {
	in := &r.input
	// An error with no run at all is a refusal to start one.
	r.failed = r.failed || in.errors > 0 && !in.hasRun
	r.sayCount(name+": skipped ", in.damaged.over(maxFaults), "more damaged line", "")
	r.sayCount(name+": did not show ", in.errors.over(maxFaults), "more error event", "")
	r.sayCount(name+": left out ", in.noiseCut, "line", " with no event, past the first 64 KiB")
	*in = inputTally{}
}

// inputError takes an error of the decoder. An input that was called off may
// well end in mid-line or before its first event, which is no news.
func (r *reporter) inputError(err error, calledOff bool) {
	if line := new(decode.LineError); errors.As(err, &line) {
		if !calledOff || !errors.Is(err, scan.ErrUnclosed) && !errors.Is(err, scan.ErrCutShort) {
			r.lineError(line)
		}
	} else if input := new(decode.InputError); errors.As(err, &input) && !calledOff {
		r.unreadable(r.source.name(input.Source), input.Err)
	}
}

func (r *reporter) lineError(e *decode.LineError) {
	switch {
	case errors.Is(e.Err, decode.ErrClaudeCode):
		r.troubled = true
		r.at(e.Source, e.Line, e.Err.Error()+"; --verbatim -q can still query it")
	case errors.Is(e.Err, decode.ErrNotUTF8):
		r.at(e.Source, e.Line, "not UTF-8, so some characters are lost; was it saved in another encoding?")
	default:
		if r.damaged = true; r.input.damaged.allows(maxFaults) {
			r.at(e.Source, e.Line, e.Err.Error()+"; line skipped")
		}
	}
}

func (r *reporter) unreadable(name string, err error) {
	hint := "was the agent started with --output-format stream-json, and is it signed in and trusted in its folder?"
	switch {
	case errors.Is(err, errEmptyFolder):
		hint = err.Error()
	case errors.Is(err, io.ErrUnexpectedEOF):
		r.trouble(fmt.Errorf("cannot read all of %s: the gzip data is cut short", name))
		return
	case !errors.Is(err, decode.ErrNoEvents):
		r.trouble(fmt.Errorf("cannot read %s: %w%s", name, withoutPath(err), missingFlag(name, err)))
		return
	case r.input.hint != "":
		hint = r.input.hint
	case r.source.command.IsAgent:
		hint = "is it Cursor's CLI, signed in (agent login), trusted in this folder (-- --trust), and given a model that it knows?"
	}
	if r.failed = true; r.emptyInputs.allows(maxVerdicts) {
		r.say(name + ": no events; " + hint)
	}
}

// missingFlag has a word for a file's name that looks like a query or a prompt.
func missingFlag(name string, err error) string {
	switch {
	case !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(name, `/\`):
	case strings.HasPrefix(name, "."):
		return "; a query needs -q"
	case strings.Contains(name, " "):
		return "; a prompt needs -p, and a query -q"
	}
	return ""
}
