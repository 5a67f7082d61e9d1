package view

import (
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// This file holds the handlers that say on stderr what a view cannot show.

// WarnOfRevisions warns if a message is revised or withdrawn after part of it was printed. It is
// for views that print text as it arrives.
func WarnOfRevisions(j *verdict.Judge) loop.Handler {
	var said verdict.Quota
	return loop.Handler{Needs: loop.Needs{Text: true}, Event: func(ev *dedup.Event) error {
		isRevision := ev.Revised || ev.Kind == dedup.MessageWithdrawn
		if !isRevision || ev.Input.IsRegularFile || !said.Allows(verdict.MaxErrors) {
			return nil
		}
		message := "a message differs from the pieces that were already printed, so the whole message is printed again"
		if ev.Kind == dedup.MessageWithdrawn {
			message = "the agent withdrew the message that it had begun, so disregard the last paragraph"
		}
		j.Stderr.Say(j.At(ev.Input.Name, ev.Line, message))
		return nil
	}}
}

// WarnOfDenials says how many tool calls were denied. It is for views that do not show calls.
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

// WarnOfMissingTokens warns of runs whose token counts are malformed or incomplete. It is for views
// that show usage.
func WarnOfMissingTokens(j *verdict.Judge) loop.Handler {
	var said verdict.Quota
	return loop.Handler{
		Run: func(r usage.PricedRun) error {
			switch u := r.Usage; {
			case u.Malformed && said.Allows(verdict.MaxWarnings):
				j.Stderr.Say(j.OfRun(r.Run, "has a malformed usage block, so its tokens are unknown"))
			case u.Incomplete && !u.Malformed && r.Status != dedup.RunUnfinished && said.Allows(verdict.MaxWarnings):
				j.Stderr.Say(j.OfRun(r.Run, "had subagents, whose tokens "+r.Agent.Title+" leaves out"))
			}
			return nil
		},
		Close: func(verdict.Verdict) error {
			j.Stderr.SayCount("tokens are missing from ", said.Over(verdict.MaxWarnings), "more run", "")
			return nil
		},
	}
}

// WarnOfUnrecorded warns if a run may have made changes that were not recorded. If the snapshot of
// the disk failed, it also makes the command fail. It is for views that list changes for a script.
func WarnOfUnrecorded(j *verdict.Judge) loop.Handler {
	said := false
	return loop.Handler{Run: func(r usage.PricedRun) error {
		switch {
		case r.Record != nil && r.Record.LookFailed:
			j.Add(verdict.Reason{Cause: verdict.Incomplete, Status: verdict.Damaged}) // Judge.Run writes the message
		case r.Unrecorded() != "" && !said:
			said = true
			j.Stderr.Say(j.Unrecorded(r.Run))
		}
		return nil
	}}
}
