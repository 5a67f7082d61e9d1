package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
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
	abandoned     bool // reading stopped for want of an output, which is no fault of a run

	input                                        inputTally
	runs                                         int
	badRuns, emptyInputs, malformed, queryErrors quota
}

func (r *reporter) at(input string, line int, message string) {
	r.say(fmt.Sprintf("%s:%d: %s", r.source.name(input), line, message))
}

func (r *reporter) event(ev *dedup.Event) {
	switch {
	case ev.Kind == dedup.Original:
		r.original(ev.Wire)
	case ev.Kind == dedup.RunEnded:
		r.run(ev.Run)
	case ev.Kind == dedup.CallEnded && ev.Call.Status == dedup.CallDenied:
		r.deniedCalls++
	case ev.Kind == dedup.CallEnded && ev.Call.Status == dedup.CallFailed:
		r.failedCalls++
	}
}

func (r *reporter) run(run *dedup.Run) {
	r.runs++
	if r.input.hasRun = true; run.Status == dedup.RunSuccess || r.abandoned {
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
	r.sayCount("skipped ", runs, "run", " seen before, to count each once")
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
	r.sayCount("found no events in ", r.emptyInputs.over(maxVerdicts), "more input", "")
	r.sayCount("found a malformed usage block in ", r.malformed.over(maxVerdicts), "more run", "")
	r.sayCount("the query failed on ", r.queryErrors.over(maxFaults), "more value", "")
	if r.mentionDenied || r.flags.failOn.has("denied") {
		r.sayCount("the agent was denied ", r.deniedCalls, "tool call", "; cstream tools shows which")
	}
	if r.flags.failOn.has("failed") {
		r.sayCount("", r.failedCalls, "tool call", " failed; cstream tools shows which")
	}
	return r.status(&r.flags.failOn)
}
