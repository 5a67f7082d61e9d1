// Package gate fails or stops a run that breaks the user's rules.
package gate

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/filter"
	"github.com/cstream/cstream/internal/record"
	"github.com/cstream/cstream/internal/style"
)

// Rules are the gates that the user has set.
type Rules struct {
	FailIf, StopIf             []Condition
	MaxCalls                   wire.Maybe[int64]
	FailOnDenied, FailOnFailed bool
	Budget
}

// A Condition is a jq expression over a call's full record.
type Condition struct {
	Text  string
	Query *filter.Query
}

// Any reports whether any gate is set.
func (r *Rules) Any() bool { return r.OnCalls() || r.FailOnDenied || r.FailOnFailed || r.HasBudget() }

// OnCalls reports whether any gate looks at single calls.
func (r *Rules) OnCalls() bool { return len(r.FailIf)+len(r.StopIf) > 0 || r.MaxCalls.Known }

// Gates apply Rules to one pass over the inputs.
type Gates struct {
	Rules
	Verdict *verdict.Verdict
	// Stop, if set, stops the child.
	Stop func(cause error)
	// Choosing is set if only some runs will count, so that what a run trips is
	// kept until it is known to be one of them.
	Choosing bool

	maker   record.Maker
	stopped map[callID]bool // the open calls that --stop-if has tripped on
	kept    map[int][]trip  // by the Number of their run
	trips   int

	denied, failed int
	spent          spending
	warned         warned
	failures       []string // what has been said of the gates that tripped
}

type callID struct {
	run    *dedup.Run
	number int
}

type trip struct {
	line    int
	message string
	stops   bool
}

// maxTrips is how many are named. The rest are counted.
const maxTrips = 20

// Calls passes events on, and tries the gates on each call. A child is stopped
// before the view sees the event, and the message comes after.
func (g *Gates) Calls(ctx context.Context, events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		g.stopped, g.kept = map[callID]bool{}, map[int][]trip{}
		g.warnOfLateField()
		for ev := range events {
			var trips []trip
			if ev.Call != nil {
				trips = g.try(ctx, ev)
			}
			for _, t := range trips {
				if t.stops {
					g.Stop(&verdict.GateError{Message: g.Verdict.Stderr.Quote(t.message)})
				}
			}
			goOn := yield(ev)
			for _, t := range trips {
				g.record(ev.Run, t)
			}
			if !goOn {
				return
			}
		}
	}
}

func (g *Gates) try(ctx context.Context, ev *dedup.Event) (trips []trip) {
	c, id := ev.Call, callID{ev.Run, ev.Call.Number}
	g.warnOfCall(ev)
	name := strings.TrimSpace(c.Tool + " " + c.Target)
	if ev.Kind == dedup.CallEnded {
		delete(g.stopped, id)
		if g.holds(ctx, "--fail-if", g.FailIf, ev) {
			trips = append(trips, trip{ev.Line, "--fail-if is true of the call " + name, false})
		}
		return trips
	}
	if ev.Kind == dedup.CallStarted && g.MaxCalls.Known && int64(c.Number) == g.MaxCalls.Value+1 {
		message := fmt.Sprintf("--max-calls %d: the run began call %d: %s", g.MaxCalls.Value, c.Number, name)
		trips = append(trips, trip{ev.Line, message, g.Stop != nil})
	}
	if c.Status == "" && !g.stopped[id] && g.holds(ctx, "--stop-if", g.StopIf, ev) {
		g.stopped[id] = true
		trips = append(trips, trip{ev.Line, "--stop-if is true of the call " + name, g.Stop != nil})
	}
	return trips
}

// holds reports whether any of the conditions is true of the event's call.
func (g *Gates) holds(ctx context.Context, flag string, conditions []Condition, ev *dedup.Event) (holds bool) {
	if len(conditions) == 0 {
		return false
	}
	full := g.maker.FullCall(ev)
	for _, c := range conditions {
		ok, err := c.Query.Test(ctx, full)
		if err != nil {
			g.Verdict.ConditionError(flag, err)
		}
		holds = holds || ok
	}
	return holds
}

func (g *Gates) record(run *dedup.Run, t trip) {
	if g.Choosing && !t.stops {
		g.kept[run.Number] = append(g.kept[run.Number], t)
		return
	}
	g.say(run, t)
}

func (g *Gates) say(run *dedup.Run, t trip) {
	g.Verdict.Trip()
	g.trips++
	if g.trips <= maxTrips {
		message := g.Verdict.Stderr.Quote(t.message)
		g.failures = append(g.failures, message)
		g.Verdict.SayAt(run.Input.Name, t.line, message)
	}
}

// Run takes a run that has ended, and that counts towards the exit status.
func (g *Gates) Run(run *dedup.Run) {
	for _, t := range g.kept[run.Number] {
		g.say(run, t)
	}
	delete(g.kept, run.Number)
	g.denied, g.failed = g.denied+run.DeniedCalls, g.failed+run.FailedCalls
	g.warnOfRefusals(run)
}

// Conclude tries the gates that wait for the end, and returns the messages of all
// that have tripped.
func (g *Gates) Conclude() []string {
	if g.trips > maxTrips {
		g.fail("the gates tripped " + style.Count(g.trips-maxTrips, "more time"))
	}
	if g.FailOnDenied && g.denied > 0 {
		g.fail("--fail-on denied: the agent was denied " + style.Count(g.denied, "tool call") + "; cstream tools shows which")
	}
	if g.FailOnFailed && g.failed > 0 {
		g.fail("--fail-on failed: " + style.Count(g.failed, "tool call") + " failed; cstream tools shows which")
	}
	g.concludeBudget()
	return g.failures
}

func (g *Gates) fail(message string) {
	g.Verdict.Trip()
	g.failures = append(g.failures, message)
	g.Verdict.Stderr.Say(message)
}
