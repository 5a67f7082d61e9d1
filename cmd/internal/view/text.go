package view

import (
	"github.com/cstream/cstream/cmd/internal/answer"
	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/records"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
	"github.com/cstream/cstream/render/mask"
)

// This file holds the views of what the agent said, and of its own events.

// Text prints what the agent said.
func (o *Output) Text() loop.Handler {
	text := render.NewText(o.w, o.Look)
	return loop.Handler{Needs: loop.Needs{Text: true, Thinking: o.Look.Thinking, Progress: true}, Event: text.Event, End: text.Close}
}

// Messages prints a record for each message, and with --thinking for each thought. The text has no
// blank lines around it, and a blank message has no record.
func (o *Output) Messages() loop.Handler {
	thoughts := map[*dedup.Run][]byte{}
	var value []byte
	return o.printEach(loop.Needs{Text: true, Thinking: o.Look.Thinking, Progress: true}, func(ev *dedup.Event) (decode.Value, bool) {
		record, text := records.Messages, []byte(nil)
		switch {
		case ev.Kind == dedup.MessageEnded:
			text = dedup.Trim(ev.Message.Text)
		case ev.Kind == dedup.Thinking && o.Look.Thinking:
			thoughts[ev.Run] = append(thoughts[ev.Run], ev.Thought...)
		case ev.Kind == dedup.ThinkingEnded:
			record, text = records.Thoughts, dedup.Trim(thoughts[ev.Run])
			delete(thoughts, ev.Run)
		}
		if len(text) > 0 {
			value = record.AppendJSON(value[:0], records.Speech{Event: ev, Text: string(text)})
		}
		return decode.Value{Source: ev.Input.Name, Line: ev.Line, JSON: value}, len(text) > 0
	})
}

// OnlyAnswers wraps h so that it gets only the answers of successful runs.
func OnlyAnswers(h loop.Handler) loop.Handler {
	var filter dedup.AnswerFilter
	show := h.Event
	h.Event = func(ev *dedup.Event) error {
		for _, kept := range filter.Add(ev) {
			if err := show(kept); err != nil {
				return err
			}
		}
		return nil
	}
	return h
}

// AnswerData prints the JSON in the answer of each successful run, if the JSON fits the schema. If
// masker is set, the JSON is masked after it has been validated.
func (o *Output) AnswerData(schema *answer.Schema, masker *mask.Masker) loop.Handler {
	o.Values.Compact = o.Values.Compact || o.Values.Query == nil
	h := o.printEach(loop.Needs{Progress: true}, func(ev *dedup.Event) (v decode.Value, ok bool) {
		if ev.Kind != dedup.RunEnded || ev.Run.Status != dedup.RunSuccess {
			return v, false
		}
		value, err := schema.Value(ev.Transcript.Answer)
		if err == nil && masker != nil {
			value = masker.JSON(value)
		}
		return decode.Value{JSON: value, Source: ev.Input.Name, Line: ev.Line}, err == nil
	})
	h.Keep, h.QuotesStream = dedup.KeepOutline, masker != nil
	return h
}

// Events prints the agent's own events, with each message once and no deltas. With --verbatim it prints
// the events unchanged, since the decoder then does not interpret them.
func (o *Output) Events(thinking bool) loop.Handler {
	cleaner := &render.Cleaner{Thinking: thinking}
	return o.printEach(loop.Needs{Lines: true, Text: true, Thinking: thinking}, cleaner.Line)
}

// printEach returns a handler that prints the value of each event that has one.
func (o *Output) printEach(needs loop.Needs, valueOf func(*dedup.Event) (decode.Value, bool)) loop.Handler {
	p := o.newPrinter()
	return loop.Handler{Needs: needs, Start: p.start, End: p.end, Event: func(ev *dedup.Event) error {
		if v, ok := valueOf(ev); ok {
			return p.add(v)
		}
		return nil
	}}
}
