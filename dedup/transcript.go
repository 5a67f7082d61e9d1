package dedup

import (
	"iter"
	"slices"
	"time"
)

// A Transcript is a whole run as one value. It is safe to keep.
type Transcript struct {
	*Run
	Kept       Keep
	Answer     string  // as Answers gives it; empty unless the run succeeded
	EndedCalls []*Call // in the order in which they ended, including ChangeTool calls
	Steps      []Step  // everything that happened, in order of starting
}

// A Step is a message, a thought, a note or a call. Exactly one of those four fields is set.
type Step struct {
	Time    time.Time // zero if unknown
	Message string
	Thought string
	Note    string // a warning from the agent, or a notice about its connection
	Call    *Call
}

// Keep selects what a Transcript holds, to save memory: a call can carry whole files. Values can be
// joined with |.
type Keep uint8

// What can be kept.
const (
	KeepOutline    Keep = 1               // Answer
	KeepSteps           = 2 | KeepOutline // Steps too
	KeepCalls      Keep = 4               // EndedCalls, without their arguments and results
	KeepWholeCalls      = 8 | KeepCalls   // EndedCalls, with their arguments and results
)

// Has reports whether k includes all of wanted.
func (k Keep) Has(wanted Keep) bool { return k&wanted == wanted }

// Collect yields the events unchanged, except that it sets the Transcript of each RunEnded event. keep
// selects what the transcripts hold.
func Collect(events iter.Seq[*Event], keep Keep) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		collector := Collector{Keep: keep}
		for ev := range events {
			collector.Add(ev)
			if !yield(ev) {
				return
			}
		}
	}
}

// A Collector does the work of Collect for a caller that receives events one at a time.
type Collector struct {
	Keep   Keep // 0 collects nothing
	drafts map[*Run]*draft
}

// Add takes the next event, and sets its Transcript if it is a RunEnded.
func (c *Collector) Add(ev *Event) {
	if c.Keep == 0 || ev.Run == nil || ev.Kind == Text || ev.Kind == Original {
		return
	}
	d := c.drafts[ev.Run]
	if d == nil {
		d = &draft{Transcript: &Transcript{Run: ev.Run, Kept: c.Keep}}
		c.drafts = withKey(c.drafts, ev.Run, d)
	}
	d.add(ev)
	if ev.Kind == RunEnded {
		ev.Transcript = d.finish()
		delete(c.drafts, ev.Run)
	}
}

// A draft is the Transcript of a run that is still open.
type draft struct {
	*Transcript
	answer  answer
	thought []byte
	places  map[int]int // the index in Steps, by Call.Number
}

func (d *draft) add(ev *Event) {
	switch {
	case d.Kept.Has(KeepOutline) && (ev.Kind == MessageEnded || ev.Kind == CallStarted):
		d.answer = d.answer.after(ev)
	case d.Kept.Has(KeepWholeCalls) && ev.Kind == CallEnded:
		d.EndedCalls = append(d.EndedCalls, ev.Call.Clone())
	case d.Kept.Has(KeepCalls) && ev.Kind == CallEnded:
		d.EndedCalls = append(d.EndedCalls, ev.Call.Brief())
	}
	if d.Kept.Has(KeepSteps) {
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
		if ev.Call.file != nil { // a ChangeTool call is already in the run's Changes
			return
		}
		place := d.placeOf(ev.Call)
		d.Steps[place] = Step{Time: ev.Call.StartedAt, Call: ev.Call.Clone()}
	}
}

// placeOf returns a call's index in Steps. It reserves a step when it first sees the call.
func (d *draft) placeOf(c *Call) int {
	place, seen := d.places[c.Number]
	if !seen {
		place = len(d.Steps)
		d.places = withKey(d.places, c.Number, place)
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
