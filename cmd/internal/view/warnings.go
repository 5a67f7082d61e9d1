package view

import (
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// This file holds the handlers that say on stderr what a view cannot show.

// WarnOfRevisions goes with a view that prints a message before it is known whole.
func WarnOfRevisions(j *verdict.Judge) loop.Handler {
	var said verdict.Quota
	return loop.Handler{Needs: loop.Needs{Text: true}, Event: func(ev *dedup.Event) error {
		if !ev.Revised && ev.Kind != dedup.MessageWithdrawn || ev.Input.IsRegularFile || !said.Allows(verdict.MaxFaults) {
			return nil
		}
		message := "a message differs from its deltas, some of which may be lost, so it is printed again whole"
		if ev.Kind == dedup.MessageWithdrawn {
			message = "the agent withdrew the message that it had begun, so the last paragraph is void"
		}
		j.Stderr.Say(j.At(ev.Input.Name, ev.Line, message))
		return nil
	}}
}

// WarnOfDenials goes with a view that does not show calls.
func WarnOfDenials(j *verdict.Judge) loop.Handler {
	denied := 0
	return loop.Handler{
		Run: func(r usage.PricedRun) error {
			denied += r.DeniedCalls
			return nil
		},
		Close: func(verdict.Verdict) error {
			j.Stderr.SayCount("the agent was denied ", denied, "tool call", "; cstream tools shows which")
			return nil
		},
	}
}

// WarnOfMissingTokens goes with a view that shows usage.
func WarnOfMissingTokens(j *verdict.Judge) loop.Handler {
	var said verdict.Quota
	return loop.Handler{
		Run: func(r usage.PricedRun) error {
			switch u := r.Usage; {
			case u.Malformed && said.Allows(verdict.MaxVerdicts):
				j.Stderr.Say(j.OfRun(r.Run, "has a malformed usage block, so its tokens are unknown"))
			case u.Incomplete && !u.Malformed && r.Status != dedup.RunUnfinished && said.Allows(verdict.MaxVerdicts):
				j.Stderr.Say(j.OfRun(r.Run, "had subagents, whose tokens "+r.Agent.Title+" leaves out"))
			}
			return nil
		},
		Close: func(verdict.Verdict) error {
			j.Stderr.SayCount("tokens are missing from ", said.Over(verdict.MaxVerdicts), "more run", "")
			return nil
		},
	}
}

// WarnOfUnrecorded goes with a view that lists changes for a script.
func WarnOfUnrecorded(j *verdict.Judge) loop.Handler {
	said := false
	return loop.Handler{Run: func(r usage.PricedRun) error {
		switch {
		case r.Record != nil && r.Record.LookFailed:
			j.Add(verdict.Reason{Cause: verdict.Incomplete, Status: verdict.Damaged}) // the judge says why
		case r.Unrecorded() != "" && !said:
			said = true
			j.Stderr.Say(j.Unrecorded(r.Run))
		}
		return nil
	}}
}
