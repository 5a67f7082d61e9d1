package gate

import (
	"github.com/cstream/cstream/cmd/internal/answer"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
)

// Schema returns the handler that reports a tripped gate for each successful run whose answer does not
// fit the schema.
func Schema(schema *answer.Schema, j *verdict.Judge) loop.Handler {
	return loop.Handler{Judges: true, Keep: dedup.KeepOutline, Event: func(ev *dedup.Event) error {
		if ev.Kind != dedup.RunEnded || ev.Run.Status != dedup.RunSuccess {
			return nil
		}
		if _, err := schema.Value(ev.Transcript.Answer); err != nil {
			why := "does not fit the schema: " + j.Stderr.Quote(err.Error())
			j.Add(verdict.Because(verdict.GateTripped, "the answer "+why))
			j.Stderr.Say(j.OfRun(ev.Run, "has an answer that "+why))
		}
		return nil
	}}
}
