// Package loop is the command's one pass over its input. It gives each event to a list
// of handlers, and settles the verdict that the exit status and the report share.
package loop

import (
	"errors"
	"iter"
	"slices"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

// A Loop reads one decoder, once.
type Loop struct {
	Handlers []Handler
	Judge    *verdict.Judge
	Masker   *mask.Masker // it learns from the stream if a handler needs that
	// Choose, if set, turns the ends of runs into the records of those that count.
	// Otherwise every run counts as it ends, and has no price.
	Choose func(ends iter.Seq[*dedup.Event]) iter.Seq[usage.PricedRun]

	needs   Needs
	active  []Handler                 // a zero value stands for one that takes no more
	takers  [dedup.Original + 1][]int // the handlers of each kind of event
	stopped bool
}

// Run reads the input, and returns the verdict once every handler has closed.
func (l *Loop) Run(d *decode.Decoder) verdict.Verdict {
	l.needs, l.active = NeedsOf(l.Handlers), slices.Clone(l.Handlers)
	d.Omit = wire.OmitAll &^ l.needs.Parts
	if l.needs.Secrets {
		d.NamesNoSecret = mask.NamesNoSecret
	}
	for i, h := range l.Handlers {
		for kind := range l.takers {
			if h.Event != nil && (h.Needs.Kinds == nil || slices.Contains(h.Needs.Kinds, dedup.Kind(kind))) {
				l.takers[kind] = append(l.takers[kind], i)
			}
		}
		if h.Start != nil {
			l.check(i, h.Start())
		}
	}
	if !l.stopped {
		l.read(d)
	}
	for i, h := range l.Handlers {
		if h.End != nil {
			l.check(i, h.End())
		}
	}
	v := l.Judge.Conclude()
	for i, h := range l.Handlers {
		if h.Close != nil {
			l.check(i, h.Close(v))
		}
	}
	return l.Judge.Verdict() // which is v, unless writing it down has failed
}

func (l *Loop) read(d *decode.Decoder) {
	events := dedup.OnError(dedup.Borrow(d), l.Judge.Error)
	if l.needs.Keep != 0 {
		events = dedup.Collect(events, l.needs.Keep)
	}
	ends := func(yield func(*dedup.Event) bool) {
		for ev := range events {
			l.event(ev)
			if ev.Kind == dedup.RunEnded && !yield(ev) || l.stopped {
				return
			}
		}
	}
	if l.Choose == nil {
		for ev := range ends {
			l.run(usage.PricedRun{Run: ev.Run, Transcript: ev.Transcript})
		}
		return
	}
	for r := range l.Choose(ends) {
		if l.run(r); l.stopped {
			return
		}
	}
}

func (l *Loop) event(ev *dedup.Event) {
	if l.needs.Secrets {
		l.Masker.LearnEvent(ev)
	}
	for _, i := range l.takers[ev.Kind] {
		if take := l.active[i].Event; take != nil {
			l.check(i, take(ev))
		}
	}
	l.Judge.Event(ev)
}

func (l *Loop) run(r usage.PricedRun) {
	for i := range l.active {
		if take := l.active[i].Run; take != nil {
			l.check(i, take(r))
		}
	}
	l.Judge.Run(r.Run)
}

// check takes what a handler has returned.
func (l *Loop) check(handler int, err error) {
	if err != nil {
		l.drop(handler, err)
	}
}

func (l *Loop) drop(handler int, err error) {
	l.active[handler], l.stopped = Handler{}, !l.needs.ToTheEnd
	if !errors.Is(err, ErrDone) {
		l.Judge.OutputError(err)
	}
}
