package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/scan"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/render"
)

// How much of each kind of message is written. The rest is counted.
const (
	maxVerdicts = 10  // bad runs, empty inputs and malformed usage blocks, each
	maxFaults   = 100 // an input's damaged lines and error events, and query errors
	maxNoise    = 64 << 10
	maxQuote    = 2000 // bytes of an error from the stream
)

// A reporter words what goes wrong, and gathers the findings.
type reporter struct {
	findings
	flags         *flags
	source        source
	stderr        io.Writer
	flush         func() error // of stdout
	mentionDenied bool

	input                                        inputTally
	runs                                         int
	badRuns, emptyInputs, malformed, queryErrors quota
}

// inputTally starts again with each input.
type inputTally struct {
	damaged, errors     quota
	noiseSize, noiseCut int // bytes written, and lines left out
	hasRun              bool
}

func (r *reporter) at(input string, line int, message string) {
	r.say(fmt.Sprintf("%s:%d: %s", r.source.name(input), line, message))
}

func (r *reporter) event(ev *dedup.Event) {
	switch {
	case ev.Kind == dedup.Original:
		r.original(ev.Wire)
	case ev.Kind == dedup.CallEnded && ev.Call.Status == dedup.CallDenied:
		r.deniedCalls++
	case ev.Kind == dedup.CallEnded && ev.Call.Status == dedup.CallFailed:
		r.failedCalls++
	}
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
		r.input.noiseSize += len(line) + 1
		r.print(strings.ToValidUTF8(string(line[:min(len(line), room)]), "") + "\n")
	}
}

func (r *reporter) endInput(name string) {
	in := &r.input
	// An error with no run at all is a refusal to start one.
	r.failed = r.failed || in.errors > 0 && !in.hasRun
	r.more(in.damaged.over(maxFaults), name+": skipped %s", "more damaged line")
	r.more(in.errors.over(maxFaults), name+": did not show %s", "more error event")
	r.more(in.noiseCut, name+": left out %s with no event, past the first 64 KiB", "line")
	*in = inputTally{}
}

// more says how many there were of something, if any, in place of the %s.
func (r *reporter) more(n int, message, noun string) {
	if i := strings.LastIndex(message, "%s"); n > 0 {
		r.say(message[:i] + render.Count(n, noun) + message[i+2:])
	}
}

func (r *reporter) run(run *dedup.Run) {
	r.runs++
	if r.input.hasRun = true; run.Status == dedup.RunSuccess {
		return
	}
	if r.failed = true; !r.badRuns.allows(maxVerdicts) {
		return
	}
	verdict := "is unfinished: it ended without a result"
	if run.Status == dedup.RunError {
		verdict = "failed: " + cmp.Or(quote(run.Error), "its result gives no reason")
	}
	r.at(run.Source, run.Line, runName(run)+" "+verdict)
}

func runName(run *dedup.Run) string {
	if run.SessionID == "" {
		return "the run"
	}
	return "the run of session " + quote(run.SessionID)
}

// quote puts text from the stream on one line of bounded length.
func quote(text string) string {
	if len(text) > maxQuote {
		text = strings.ToValidUTF8(text[:maxQuote], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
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
		r.trouble(fmt.Errorf("cannot read %s: %w", name, withoutPath(err)))
		return
	case r.source.command.IsAgent:
		hint = "is it Cursor's CLI, signed in (agent login), trusted in this folder (-- --trust), and given a model that it knows?"
	}
	if r.failed = true; r.emptyInputs.allows(maxVerdicts) {
		r.say(name + ": no events; " + hint)
	}
}

func (r *reporter) trouble(err error) {
	r.troubled = true
	r.say(err.Error())
}

func (r *reporter) queryError(err error) {
	if halt := new(filter.HaltError); errors.As(err, &halt) {
		r.haltStatus, r.falsy = halt.Status, false
		r.print(halt.Message)
	} else if failed := new(filter.RunError); errors.As(err, &failed) {
		if r.queryFailed = true; !r.queryErrors.allows(maxFaults) {
			return
		}
		if message := "query failed: " + quote(failed.Err.Error()); failed.Line > 0 {
			r.at(failed.Source, failed.Line, message)
		} else {
			r.say(message)
		}
	} else if !errors.Is(err, context.Canceled) {
		r.trouble(err)
	}
}

func (r *reporter) malformedUsage(run *dedup.Run) {
	if r.malformed.allows(maxVerdicts) {
		r.at(run.Source, run.Line, runName(run)+" has a malformed usage block, so its tokens are unknown")
	}
}

func (r *reporter) skipped(runs int) {
	r.more(runs, "skipped %s seen before, to count each once", "run")
}

func (r *reporter) child(status int, sig syscall.Signal) {
	if name := r.source.name(""); sig != 0 {
		r.cutOff = statusSignal + int(sig)
		r.say(fmt.Sprintf("the %s was ended by signal %d (%v)", name, sig, sig))
	} else if r.childStatus = status; status != 0 {
		r.say(fmt.Sprintf("the %s exited with status %d", name, status))
	}
}

func (r *reporter) cutShort(cause *exitError) {
	if r.cutOff = cmp.Or(cause.status, r.cutOff); cause.err != nil {
		r.say(cause.err.Error())
	}
}

// conclude sums up, and returns the exit status.
func (r *reporter) conclude() int {
	if r.badRuns > maxVerdicts {
		r.say(fmt.Sprintf("%d of %d runs failed or are unfinished; cstream usage lists them all", r.badRuns, r.runs))
	}
	r.more(r.emptyInputs.over(maxVerdicts), "found no events in %s", "more input")
	r.more(r.malformed.over(maxVerdicts), "found a malformed usage block in %s", "more run")
	r.more(r.queryErrors.over(maxFaults), "the query failed on %s", "more value")
	if r.mentionDenied || r.flags.failOn.has("denied") {
		r.more(r.deniedCalls, "the agent was denied %s; cstream tools shows which", "tool call")
	}
	if r.flags.failOn.has("failed") {
		r.more(r.failedCalls, "%s failed; cstream tools shows which", "tool call")
	}
	return r.status(&r.flags.failOn)
}
