// Package gate fails or stops a run that breaks the user's rules. Each rule, such as --max-cost or
// --fail-if, is called a gate. A gate "trips" when a run breaks it.
package gate

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/cstream/cstream/cmd/internal/glob"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/fields"
	"github.com/cstream/cstream/usage"
)

// Rules are the gates that the user has set.
type Rules struct {
	FailIf, StopIf             []Condition
	Only                       glob.List
	MaxCalls, MaxTokens        wire.Maybe[int64]
	MaxCost                    *big.Rat // nil is no limit
	FailOnDenied, FailOnFailed bool
}

// Any reports whether any gate is set.
func (r *Rules) Any() bool {
	return r.checksCalls() || r.Only != nil || r.FailOnDenied || r.FailOnFailed || r.hasBudget()
}

// MayStop reports whether there is a gate that can stop a child.
func (r *Rules) MayStop() bool { return r.StopIf != nil || r.MaxCalls.Known || r.hasBudget() }

// checksCalls reports whether any gate checks individual calls.
func (r *Rules) checksCalls() bool { return r.hasConditions() || r.MaxCalls.Known }

func (r *Rules) hasConditions() bool { return len(r.FailIf)+len(r.StopIf) > 0 }

// Gates apply Rules to one pass over the inputs.
type Gates struct {
	Rules
	Dir    string // the current folder
	Prices usage.Prices
	Judge  *verdict.Judge
	// Stop, if set, stops the child.
	Stop func(cause error)
	// DeferTrips is set if some runs may be filtered out, as by --where. A gate that trips is then
	// reported only once its run is known to count.
	DeferTrips bool

	record          fields.Table[*dedup.Call] // the fields that the conditions may read
	readsLineCounts bool
	json            []byte
	stopped         map[callID]bool // the open calls that --stop-if has tripped on
	uncounted       map[fileID]bool // the edited files whose line counts no condition has seen
	deferred        map[int][]trip  // trips not yet reported, by the Number of their run
	trips           verdict.Quota

	denied, failed int
	undecided      int // how often a condition raised an error
	warned         warned
}

type callID struct {
	run    *dedup.Run
	number int
}

type fileID struct {
	run  *dedup.Run
	path string
}

type trip struct {
	line    int
	message string
}

// maxTrips is how many trips get a message. The rest are only counted.
const maxTrips = 20

// Handlers returns the handlers that apply the gates. Cancelling ctx ends a condition that is
// running.
func (g *Gates) Handlers(ctx context.Context) []loop.Handler {
	if !g.Any() {
		return nil
	}
	g.stopped, g.uncounted, g.deferred = map[callID]bool{}, map[fileID]bool{}, map[int][]trip{}
	calls := loop.Handler{Start: g.warnOfLateField, Run: g.endRun, End: g.end, ReadsToEnd: true} // a gate must not pass on input that it has not read
	if g.checksCalls() {
		g.record = fieldsReadBy(slices.Concat(g.FailIf, g.StopIf))
		g.readsLineCounts = records.NeedComparisons(g.record.Names()...)
		calls.Needs, calls.UsesDisk = loop.Needs{Calls: true, Contents: g.record.Has("diff"), Comparisons: g.readsLineCounts}, g.hasConditions()
		calls.QuotesStream = g.Judge.Stderr.Masker != nil // a message quotes the call
		calls.Event = func(ev *dedup.Event) error {
			if ev.Call != nil {
				g.checkCall(ctx, ev)
			} else if ev.Kind == dedup.RunEnded {
				g.checkUncounted(ctx, *ev)
			}
			return nil
		}
	}
	handlers := []loop.Handler{calls, g.onlyHandler(), g.budgetHandler(), {End: g.refuseSkippedLines}}
	for i := range handlers {
		handlers[i].Judges = true
	}
	return handlers
}

func (g *Gates) checkCall(ctx context.Context, ev *dedup.Event) {
	c, id := ev.Call, callID{ev.Run, ev.Call.Number}
	g.warnOfCall(ev)
	name := func() string {
		if c.Number == 0 {
			return c.Path + ", which was " + string(c.Change) + " during the run"
		}
		return strings.TrimSpace("the call " + c.Tool + " " + c.Target)
	}
	if ev.Kind == dedup.CallEnded {
		delete(g.stopped, id)
		if g.anyTrue(ctx, "--fail-if", g.FailIf, ev) {
			g.trip(ev, "--fail-if is true of "+name())
		}
		if c.Number == 0 && g.anyTrue(ctx, "--stop-if", g.StopIf, ev) {
			g.trip(ev, "--stop-if is true of "+name())
		}
		if c.Change != "" && (!c.LinesAdded.Known || c.Number == 0) && g.readsLineCounts {
			g.uncounted[fileID{ev.Run, c.Path}] = c.Number > 0
		}
		return
	}
	if ev.Kind == dedup.CallStarted && g.MaxCalls.Known && int64(c.Number) == g.MaxCalls.Value+1 {
		g.stop(ev, fmt.Sprintf("--max-calls %d: the run began call %d: %s", g.MaxCalls.Value, c.Number, strings.TrimPrefix(name(), "the call ")))
	}
	if c.Status == "" && !g.stopped[id] && g.anyTrue(ctx, "--stop-if", g.StopIf, ev) {
		g.stopped[id] = true
		g.stop(ev, "--stop-if is true of "+name())
	}
}

// checkUncounted tests the conditions again for each file whose edit had no line counts, this time on
// the file's net change. Codex's edits never have line counts. ev is the event that ends the run.
func (g *Gates) checkUncounted(ctx context.Context, ev dedup.Event) {
	ev.Kind = dedup.CallEnded
	for _, f := range ev.Run.Changes {
		if id := (fileID{ev.Run, f.Path}); g.uncounted[id] && f.LinesAdded.Known {
			ev.Call = ev.Run.ChangeCall(f)
			g.checkCall(ctx, &ev)
		}
	}
	maps.DeleteFunc(g.uncounted, func(id fileID, _ bool) bool { return id.run == ev.Run })
}

// anyTrue reports whether any of the conditions is true of the event's call.
func (g *Gates) anyTrue(ctx context.Context, flag string, conditions []Condition, ev *dedup.Event) (holds bool) {
	if len(conditions) == 0 {
		return false
	}
	g.json = g.record.AppendJSON(g.json[:0], ev.Call)
	for _, c := range conditions {
		ok, err := c.Query.Test(ctx, decode.Value{Source: ev.Input.Name, Line: ev.Line, JSON: g.json})
		if err != nil {
			g.Judge.ConditionError(flag, err)
			g.undecided++
		}
		holds = holds || ok
	}
	return holds
}

// stop stops the child and reports why at once, even if the run would later be filtered out. If there is
// no child, stop is the same as trip.
func (g *Gates) stop(ev *dedup.Event, message string) {
	if g.Stop == nil {
		g.trip(ev, message)
		return
	}
	g.Stop(&verdict.GateError{Message: g.Judge.Stderr.Quote(message)})
	g.report(ev.Run, trip{ev.Line, message})
}

// trip reports that a gate has tripped, or defers that until the run has ended and is known to
// count.
func (g *Gates) trip(ev *dedup.Event, message string) {
	// In a file, later lines may reveal that the message holds a secret, so the message waits too.
	if g.DeferTrips || ev.Input.IsRegularFile {
		g.deferred[ev.Run.Number] = append(g.deferred[ev.Run.Number], trip{ev.Line, message})
		return
	}
	g.report(ev.Run, trip{ev.Line, message})
}

func (g *Gates) report(run *dedup.Run, t trip) {
	if g.trips.Allows(maxTrips) {
		message := g.Judge.Stderr.Quote(t.message)
		g.Judge.Add(verdict.Because(verdict.GateTripped, message))
		g.Judge.Stderr.Say(g.Judge.At(run.Input.Name, t.line, message))
	}
}

func (g *Gates) endRun(r usage.PricedRun) error {
	run := r.Run
	for _, t := range g.deferred[run.Number] {
		g.report(run, t)
	}
	delete(g.deferred, run.Number)
	g.denied, g.failed = g.denied+run.DeniedCalls, g.failed+run.FailedCalls
	if run.NamelessCalls > 0 && g.hasConditions() {
		g.report(run, trip{run.Line, "the conditions cannot judge " + display.Count(run.NamelessCalls, "call") + " whose tool the stream does not name"})
	}
	g.warnOfRefusals(run)
	g.warnOfUnrecorded(run)
	g.warnOfUnlisted(run)
	return nil
}

// end checks the gates that can be judged only after all input has been read.
func (g *Gates) end() error {
	if more := g.trips.Over(maxTrips); more > 0 {
		g.fail("the gates tripped " + display.Count(more, "more time"))
	}
	if g.undecided > 0 { // stderr has the errors already
		g.Judge.Add(verdict.Because(verdict.GateTripped, "a condition raised "+display.Count(g.undecided, "error")+", so it cannot judge the run"))
	}
	if g.FailOnDenied && g.denied > 0 {
		g.fail("--fail-on denied: the agent was denied " + display.Count(g.denied, "tool call") + "; cstream tools shows which")
	}
	if g.FailOnFailed && g.failed > 0 {
		g.fail("--fail-on failed: " + display.Count(g.failed, "tool call") + " failed; cstream tools shows which")
	}
	return nil
}

func (g *Gates) refuseSkippedLines() error {
	if g.Judge.SkippedLine() {
		g.fail("the gates cannot judge the lines that were skipped")
	}
	return nil
}

func (g *Gates) fail(message string) { g.Judge.Report(verdict.GateTripped, message) }
