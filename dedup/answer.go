package dedup

import (
	"bytes"
	"iter"
)

// Answers narrows events to the answer of each successful run, given when the
// run ends, as Text and MessageEnded events. The answer is the messages since
// the last tool call began, or else the last message. A plan starts it afresh.
func Answers(events iter.Seq[*Event]) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		answers := map[*Run]answer{}
		for ev := range events {
			switch ev.Kind {
			case MessageEnded:
				answers[ev.Run] = answers[ev.Run].with(ev.Message)
			case CallStarted:
				if ev.Call.Tool != PlanTool {
					answers[ev.Run] = answers[ev.Run].interrupted()
				}
			case RunEnded:
				if ev.Run.Status == RunSuccess && !answers[ev.Run].give(ev, yield) {
					return
				}
				delete(answers, ev.Run)
			}
		}
	}
}

type answer struct {
	messages []Message
	stale    bool // a call has begun since
}

func (a answer) with(m *Message) answer {
	if len(bytes.TrimSpace(m.Text)) == 0 {
		return a
	}
	if a.stale || m.Plan {
		a = answer{}
	}
	a.messages = append(a.messages, Message{bytes.Clone(m.Text), m.Time, bytes.Clone(m.ModelCallID), m.Plan})
	return a
}

func (a answer) interrupted() answer {
	return answer{a.messages[max(0, len(a.messages)-1):], true}
}

func (a answer) give(end *Event, yield func(*Event) bool) bool {
	for _, m := range a.messages {
		if !yield(&Event{Kind: Text, Run: end.Run, Text: m.Text, Wire: end.Wire}) ||
			!yield(&Event{Kind: MessageEnded, Run: end.Run, Message: &m, Wire: end.Wire}) {
			return false
		}
	}
	return true
}
