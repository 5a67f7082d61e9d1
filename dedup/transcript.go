package dedup

import (
	"iter"
	"slices"
	"time"
)

// A Transcript is a whole run as one value. It is safe to keep.
type Transcript struct {
	*Run
	Answer  string   // as Answers gives it; empty unless the run succeeded
	Changed []string // the paths of its changed files, as Changes gives them
	Edits   []*Call  // the calls that changed a file, in the order they ended
	Unsure  []string // the paths of edits that never ended, and may have been made
	Steps   []Step   // all that happened, in the order it began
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
	KeepOutline Keep = iota + 1 // Answer and Changed
	KeepEdits
	KeepSteps
)

// Collect passes events on, and gives each RunEnded its run's Transcript.
func Collect(events iter.Seq[*Event], keep Keep) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		drafts := map[*Run]*draft{}
		for ev := range events {
			switch ev.Kind {
			case RunStarted:
				drafts[ev.Run] = &draft{Transcript: &Transcript{Run: ev.Run}, keep: keep}
			case RunEnded:
				ev.Transcript = drafts[ev.Run].finish()
				delete(drafts, ev.Run)
			case Text, Original:
			default:
				if ev.Run != nil {
					drafts[ev.Run].add(ev)
				}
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
	keep    Keep
	answer  answer
	changes Changes
	thought []byte
	stepOf  []int // each call's place in Steps, by its Number less 1
}

func (d *draft) add(ev *Event) {
	var kept *Call
	switch ev.Kind {
	case MessageEnded, CallStarted:
		d.answer = d.answer.after(ev)
	case CallEnded:
		d.changes.Add(ev.Run, ev.Call)
		if ev.Call.IsUnfinishedEdit() {
			d.Unsure = append(d.Unsure, ev.Call.Path)
		}
		isEdit := ev.Call.Change != "" && ev.Call.Path != ""
		if d.keep == KeepSteps || d.keep == KeepEdits && isEdit {
			kept = ev.Call.Clone()
		}
		if kept != nil && isEdit {
			d.Edits = append(d.Edits, kept)
		}
	}
	if d.keep == KeepSteps {
		d.addStep(ev, kept)
	}
}

func (d *draft) addStep(ev *Event, ended *Call) {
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
		d.stepOf = append(d.stepOf, len(d.Steps))
		d.Steps = append(d.Steps, Step{})
	case CallEnded:
		d.Steps[d.stepOf[ended.Number-1]] = Step{Time: ended.StartedAt, Call: ended}
	}
}

func (d *draft) finish() *Transcript {
	if d.Status == RunSuccess {
		d.Answer = d.answer.String()
	}
	for file := range d.changes.All() {
		d.Changed = append(d.Changed, file.Path)
	}
	d.Steps = slices.DeleteFunc(d.Steps, func(s Step) bool { return s == Step{Time: s.Time} })
	return d.Transcript
}
