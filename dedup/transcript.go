package dedup

import (
	"iter"
	"slices"
	"time"
)

// A Transcript is a whole run as one value. It is safe to keep.
type Transcript struct {
	*Run
	Kept   Keep
	Answer string // as Answers gives it; empty unless the run succeeded
	Steps  []Step // all that happened, in the order it began
}

// A Step is a message, a thought, a note or a call. One of those fields is set.
type Step struct {
	Time    time.Time // zero if unknown
	Message string
	Thought string
	Note    string // a warning of the agent's, or news of its connection
	Call    *Call
}

// Keep says how much of a run a Transcript holds, since calls carry whole files.
type Keep uint8

// Each level adds to the one before.
const (
	KeepOutline Keep = iota + 1 // Answer
	KeepSteps                   // Steps
)

// Collect passes events on, and gives each RunEnded the Transcript of the events
// that came before it.
func Collect(events iter.Seq[*Event], keep Keep) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		drafts := map[*Run]*draft{}
		for ev := range events {
			if ev.Run != nil && ev.Kind != Text && ev.Kind != Original {
				d := drafts[ev.Run]
				if d == nil {
					d = &draft{Transcript: &Transcript{Run: ev.Run, Kept: keep}}
					drafts[ev.Run] = d
				}
				d.add(ev)
			}
			if ev.Kind == RunEnded {
				ev.Transcript = drafts[ev.Run].finish()
				delete(drafts, ev.Run)
			}
			if !yield(ev) {
				return
			}
		}
	}
}

// A draft is the Transcript of a run that is still open.
type draft struct {
	*Transcript
	answer  answer
	thought []byte
	places  map[int]int // by the Number of a call
}

func (d *draft) add(ev *Event) {
	if ev.Kind == MessageEnded || ev.Kind == CallStarted {
		d.answer = d.answer.after(ev)
	}
	if d.Kept == KeepSteps {
		d.addStep(ev)
	}
}

func (d *draft) addStep(ev *Event) {
	switch ev.Kind {
	case MessageEnded:
		d.Steps = append(d.Steps, Step{Time: ev.Message.Time, Message: string(Trim(ev.Message.Text))})
	case Thinking:
		d.thought = append(d.thought, ev.Thought...)
	case ThinkingEnded:
		d.Steps = append(d.Steps, Step{Time: d.LastAt, Thought: string(Trim(d.thought))})
		d.thought = d.thought[:0]
	case Notice, Warning:
		d.Steps = append(d.Steps, Step{Time: d.LastAt, Note: ev.Note})
	case CallStarted:
		d.placeOf(ev.Call)
	case CallEnded:
		if ev.Call.file != nil { // it is among the Changes
			return
		}
		place := d.placeOf(ev.Call)
		d.Steps[place] = Step{Time: ev.Call.StartedAt, Call: ev.Call.Clone()}
	}
}

// placeOf returns a call's index in Steps, and keeps one for it when it is first seen.
func (d *draft) placeOf(c *Call) int {
	if d.places == nil {
		d.places = map[int]int{}
	}
	place, seen := d.places[c.Number]
	if !seen {
		place, d.places[c.Number] = len(d.Steps), len(d.Steps)
		d.Steps = append(d.Steps, Step{})
	}
	return place
}

func (d *draft) finish() *Transcript {
	if d.Status == RunSuccess {
		d.Answer = d.answer.String()
	}
	d.Steps = slices.DeleteFunc(d.Steps, func(s Step) bool { return s == Step{Time: s.Time} })
	return d.Transcript
}
