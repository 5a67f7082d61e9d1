package mask

import (
	"iter"

	"github.com/cstream/cstream/dedup"
)

// Events yields a copy of each event with its secrets masked, even those that are cut
// across deltas, and learns from it first. What a run names is hidden in that run alone. From a
// regular file a run's events wait for its end, so that this holds from its start. The copies
// are safe to keep.
func (m *Masker) Events(events iter.Seq[*dedup.Event]) iter.Seq[*dedup.Event] {
	return func(yield func(*dedup.Event) bool) {
		stage := m.NewStage()
		for ev := range events {
			for masked := range stage.Add(ev) {
				if !yield(masked.Clone()) {
					return
				}
			}
		}
	}
}

// in returns the Masker of one run, or for nil m.
func (m *Masker) in(run *dedup.Run) *Masker {
	if run == nil {
		return m
	}
	return &Masker{m.memory, run.ID}
}

// learnEvent learns from all that a run reads, writes and prints. That takes a pass
// over every file in the stream.
func (m *Masker) learnEvent(ev *dedup.Event) {
	switch {
	case ev.Kind == dedup.CallEnded:
		m = m.in(ev.Run)
		m.learnJSON(ev.Call.Args())
		m.learnJSON(ev.Call.Result())
		if ev.Call.Tool == dedup.ChangeTool {
			contents := ev.Call.Contents()
			m.Learn(contents.Before.Value)
			m.Learn(contents.After.Value)
		}
	case ev.Call != nil:
		m.in(ev.Run).Learn(ev.Call.Command)
	case ev.Kind == dedup.RunEnded && ev.Run.Record != nil:
		for _, f := range ev.Run.Changes {
			m.in(ev.Run).Learn(f.Before.Value)
			m.in(ev.Run).Learn(f.After.Value)
		}
	case ev.Kind == dedup.Original:
		m.in(ev.Run).learnJSON(ev.Original.JSON)
	case ev.Kind == dedup.Prompted:
		m.in(ev.Run).Learn(ev.Run.Prompt)
	case ev.Kind == dedup.MessageEnded:
		m.in(ev.Run).Learn(asString(ev.Message.Text))
	}
}
