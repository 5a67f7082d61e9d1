// Package loop is the command's one pass over its input. It pushes each event, and then each run
// that counts, to a list of handlers. No handler calls back into it.
package loop

import (
	"errors"

	"github.com/cstream/cstream/cmd/internal/choose"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

// A Loop reads one decoder, once.
type Loop struct {
	Handlers []Handler
	Judge    *verdict.Judge
	Masker   *mask.Masker // may be nil if no handler sets Masked or QuotesStream
	Chooser  *choose.Chooser
	// RecordsVerdict is set if a handler will put the verdict into the record of a child's last run.
	RecordsVerdict bool

	transcripts            dedup.Collector
	masking                *mask.Stage    // nil if no secrets are to be learned
	exact, masked, judging []*Handler     // the handlers that take events
	held                   []*dedup.Event // the events from a RunEnded on, held until that run's verdict is known
	readsToEnd             bool
	stopped                bool
}

// Run reads the input, and returns the verdict once every handler has closed.
func (l *Loop) Run(d *decode.Decoder) verdict.Verdict {
	d.Omit = l.start().omitted()
	if !l.stopped {
		l.read(d)
	}
	l.end(func(*Handler) bool { return true })
	l.Judge.Conclude()
	for i := range l.Handlers {
		if h := &l.Handlers[i]; h.Close != nil {
			l.handleError(h, h.Close(l.Judge.Verdict()))
		}
	}
	return l.Judge.Verdict()
}

func (l *Loop) read(d *decode.Decoder) {
	for ev, err := range dedup.Borrow(d) {
		if err != nil {
			l.Judge.Error(err)
			continue
		}
		l.transcripts.Add(ev)
		l.take(ev)
		if l.stopped {
			return
		}
	}
	if l.held != nil {
		l.end(func(h *Handler) bool { return h.Judges })
	}
	for _, ev := range l.held {
		l.show(ev)
		l.choose(ev)
	}
	l.sendRuns(l.Chooser.Flush())
	if !l.stopped {
		l.Chooser.SayWhatWasLeftOut()
	}
}

// take gives an event to the handlers. From the end of a run whose verdict is still to be recorded, only
// the handlers that set Judges get events at once. The events are held for the other handlers.
func (l *Loop) take(ev *dedup.Event) {
	endsLiveRun := ev.Kind == dedup.RunEnded && l.judgesFirst(ev.Run)
	if l.held != nil || endsLiveRun && ev.Run.Record != nil && ev.Run.Record.VerdictFollows {
		l.held = append(l.held, ev.Clone())
	} else {
		l.show(ev)
	}
	l.sendEvent(l.judging, ev)
	l.Judge.Event(ev)
	if endsLiveRun {
		l.judge(usage.PricedRun{Run: ev.Run, Transcript: ev.Transcript})
	}
	if l.held == nil {
		l.choose(ev)
	}
}

// judgesFirst reports whether a run is judged before it is chosen, so that --where sees its verdict.
func (l *Loop) judgesFirst(run *dedup.Run) bool { return l.RecordsVerdict && run.Input.IsRecording }

func (l *Loop) show(ev *dedup.Event) {
	if l.masking != nil {
		for masked := range l.masking.Add(ev) {
			l.sendEvent(l.masked, masked)
		}
	}
	l.sendEvent(l.exact, ev)
}

func (l *Loop) choose(ev *dedup.Event) {
	if ev.Kind == dedup.RunEnded {
		l.sendRuns(l.Chooser.Add(ev.Run, ev.Transcript))
	}
}

// end calls End for each handler for which isChosen returns true. No handler's End is called twice.
func (l *Loop) end(isChosen func(*Handler) bool) {
	for i := range l.Handlers {
		if h := &l.Handlers[i]; h.End != nil && isChosen(h) {
			l.handleError(h, h.End())
			h.End = nil
		}
	}
}

func (l *Loop) sendEvent(handlers []*Handler, ev *dedup.Event) {
	for _, h := range handlers {
		if h.Event != nil {
			l.handleError(h, h.Event(ev))
		}
	}
}

// sendRuns gives each run to the views, and then to the handlers that set Judges, unless take has
// already given it to them.
func (l *Loop) sendRuns(runs []usage.PricedRun) {
	for _, run := range runs {
		var masked usage.PricedRun
		for i := range l.Handlers {
			switch h := &l.Handlers[i]; {
			case h.Run == nil || h.Judges:
			case h.Masked:
				if masked.Run == nil {
					masked = l.Masker.Run(run)
				}
				l.handleError(h, h.Run(masked))
			default:
				l.handleError(h, h.Run(run))
			}
		}
		if !l.judgesFirst(run.Run) {
			l.judge(run)
		}
		if l.stopped {
			return
		}
	}
}

func (l *Loop) judge(run usage.PricedRun) {
	for i := range l.Handlers {
		if h := &l.Handlers[i]; h.Run != nil && h.Judges {
			l.handleError(h, h.Run(run))
		}
	}
	l.Judge.Run(run.Run)
}

// start sets up the stages that the handlers need, and calls each Start. It returns the combined
// needs of the handlers.
func (l *Loop) start() (needs Needs) {
	var maskedNeeds Needs
	for i := range l.Handlers {
		h := &l.Handlers[i]
		needs, l.readsToEnd = needs.with(h.needs()), l.readsToEnd || h.ReadsToEnd
		l.transcripts.Keep |= h.Keep
		if h.QuotesStream && l.masking == nil {
			l.masking = l.Masker.NewStage()
		}
		switch {
		case h.Event == nil:
		case h.Judges:
			l.judging = append(l.judging, h)
		case h.Masked:
			l.masked, maskedNeeds = append(l.masked, h), maskedNeeds.with(h.Needs)
		default:
			l.exact = append(l.exact, h)
		}
	}
	if l.masking != nil {
		l.masking.Wants, l.masking.MayLackContents = maskedNeeds.wantsEvent, maskedNeeds.skipContents
	}
	for i := range l.Handlers {
		if h := &l.Handlers[i]; h.Start != nil {
			l.handleError(h, h.Start())
		}
	}
	return needs
}

// handleError deals with the result of a handler's function. After an error the handler gets no
// more events or runs, and the loop stops unless some handler set ReadsToEnd.
func (l *Loop) handleError(h *Handler, err error) {
	if err == nil {
		return
	}
	h.Event, h.Run, l.stopped = nil, nil, !l.readsToEnd
	if !errors.Is(err, ErrDone) {
		l.Judge.OutputError(err)
	}
}
