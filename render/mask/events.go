package mask

import (
	"bytes"
	"iter"

	"github.com/cstream/cstream/dedup"
)

// Events yields a copy of each event with its secrets masked, even secrets that are split across
// deltas. It learns from each event before it masks the event. The copies are safe to keep.
//
// A named value, such as the value in DB_PASSWORD=value, is remembered only for the run in which it was
// found. If the input is a regular file, a run's events are buffered until the run ends, so that the
// value is masked in the run's earlier events too.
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

// forRun returns a Masker that shares m's secrets, but whose newly learned secrets apply only to run. It
// returns m if run is nil.
func (m *Masker) forRun(run *dedup.Run) *Masker {
	if run == nil {
		return m
	}
	return &Masker{m.secretStore, run.ID}
}

// learnEvent learns secrets from everything that a run reads, writes and prints. This costs one
// pass over every file in the stream.
func (m *Masker) learnEvent(ev *dedup.Event) {
	switch {
	case ev.Kind == dedup.CallEnded:
		m = m.forRun(ev.Run)
		m.learnJSON(ev.Call.Args())
		m.learnJSON(ev.Call.Result())
		if ev.Call.Tool == dedup.ChangeTool {
			contents := ev.Call.Contents()
			m.Learn(contents.Before.Value)
			m.Learn(contents.After.Value)
		}
	case ev.Call != nil:
		m.forRun(ev.Run).Learn(ev.Call.Command)
	case ev.Kind == dedup.RunEnded && ev.Run.Record != nil:
		for _, f := range ev.Run.Changes {
			m.forRun(ev.Run).Learn(f.Before.Value)
			m.forRun(ev.Run).Learn(f.After.Value)
		}
	case ev.Kind == dedup.Original:
		m.forRun(ev.Run).learnJSON(ev.Original.JSON)
		if bytes.HasPrefix(ev.Original.JSON, []byte(`{"type":"record"`)) && bytes.Contains(ev.Original.JSON, []byte(encodedSuffix)) {
			m.forRun(ev.Run).JSON(ev.Original.JSON) // learnJSON does not decode base64, but masking does
		}
	case ev.Kind == dedup.Prompted:
		m.forRun(ev.Run).Learn(ev.Run.Prompt)
	case ev.Kind == dedup.MessageEnded:
		m.forRun(ev.Run).Learn(asString(ev.Message.Text))
	}
}
