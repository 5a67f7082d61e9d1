package view

import (
	"cmp"
	"iter"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/record"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render"
)

// This file holds the views that follow the events.

// Events prints the agent's own events, cleaned.
func (o *Output) Events() loop.Handler {
	cleaner := &render.Cleaner{Thinking: o.Look.Thinking}
	return only(o.printEach(loop.Lines|loop.Text|o.thinking(), cleaner.Line), dedup.Original, dedup.MessageEnded, dedup.Thinking, dedup.ThinkingEnded)
}

// Verbatim prints any JSON values, as they came.
func (o *Output) Verbatim() loop.Handler {
	cleaner := &render.Cleaner{Thinking: true}
	return o.printEach(loop.Lines|loop.Text|loop.Thinking, cleaner.Line)
}

// Text prints what the agent said.
func (o *Output) Text() loop.Handler {
	return handlerOf(render.NewText(o.w, o.Look), loop.Text|o.thinking())
}

// Messages prints a record for each message.
func (o *Output) Messages() loop.Handler {
	speaker := &record.Speaker{Thinking: o.Look.Thinking}
	return o.printEach(loop.Text|o.thinking(), speaker.Speech)
}

// Answers returns a handler that gives h only the answers of successful runs.
func Answers(h loop.Handler) loop.Handler {
	feed := loop.NewFeed(func(events iter.Seq[*dedup.Event]) error {
		for ev := range dedup.Answers(events) {
			if err := h.Event(ev); err != nil {
				return err
			}
		}
		return nil
	})
	answers := loop.Handler{Needs: h.Needs}
	answers.Start = func() error {
		if err := feed.Start(); err != nil || h.Start == nil {
			return err
		}
		return h.Start()
	}
	answers.Event = func(ev *dedup.Event) error {
		if ev.Kind == dedup.Text {
			return nil // the whole message follows
		}
		return feed.Add(ev)
	}
	answers.End = func() error { return cmp.Or(feed.End(), h.End()) }
	return answers
}

// Tools prints a line for each call.
func (o *Output) Tools() loop.Handler {
	return only(handlerOf(render.NewTools(o.defused(), o.Look), loop.Details), dedup.CallEnded)
}

// Calls prints a record for each call, with some of the fields that hold whole files.
func (o *Output) Calls(heavy []string) loop.Handler {
	var maker record.Maker
	parts := loop.Details
	if len(heavy) > 0 {
		parts |= loop.Contents
	}
	return only(o.printEach(parts, func(ev *dedup.Event) (decode.Value, bool) { return maker.Call(ev, heavy), true }), dedup.CallEnded)
}
