package view

import (
	"strings"

	"github.com/cstream/cstream/cmd/internal/answer"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
)

// Data prints the JSON in the answer of each successful run, if it fits the schema.
func (o *Output) Data(schema *answer.Schema) loop.Handler {
	texts := map[*dedup.Run][]string{}
	o.Values.Compact = o.Values.Compact || o.Values.Query == nil
	return Answers(o.printEach(loop.Text, func(ev *dedup.Event) (v decode.Value, ok bool) {
		if ev.Kind == dedup.MessageEnded {
			texts[ev.Run] = append(texts[ev.Run], string(ev.Message.Text))
		}
		if ev.Kind != dedup.RunEnded || ev.Run.Status != dedup.RunSuccess {
			return v, false
		}
		value, err := schema.Value(strings.Join(texts[ev.Run], "\n\n"))
		delete(texts, ev.Run)
		if err != nil {
			message := o.Judge.OfRun(ev.Run, "has an answer that does not fit the schema: "+o.Judge.Stderr.Quote(err.Error()))
			o.Judge.Trip(message)
			o.Judge.Stderr.Say(message)
		}
		return decode.Value{JSON: value, Source: ev.Input.Name, Line: ev.Line}, err == nil
	}))
}
