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

	transcripts   dedup.Collector
	masking       *mask.Stage // nil if no secrets are to be learned
	exact, masked []*Handler  // the handlers that take events
	readsToEnd    bool
	stopped       bool
}

// Run reads the input, and returns the verdict once every handler has closed.
func (l *Loop) Run(d *decode.Decoder) verdict.Verdict {
	d.Omit = l.start().omitted()
	if !l.stopped {
		l.read(d)
	}
	for i := range l.Handlers {
		if h := &l.Handlers[i]; h.End != nil {
			l.handleError(h, h.End())
		}
	}
	v := l.Judge.Conclude()
	for i := range l.Handlers {
		if h := &l.Handlers[i]; h.Close != nil {
			l.handleError(h, h.Close(v))
		}
	}
	return l.Judge.Verdict() // this differs from v if a file could not be written
}

func (l *Loop) read(d *decode.Decoder) {
	for ev, err := range dedup.Borrow(d) {
		if err != nil {
			l.Judge.Error(err)
			continue
		}
		l.transcripts.Add(ev)
		if l.masking != nil {
			for masked := range l.masking.Add(ev) {
				l.sendEvent(l.masked, masked)
			}
		}
		l.sendEvent(l.exact, ev)
		l.Judge.Event(ev)
		if ev.Kind == dedup.RunEnded {
			l.sendRuns(l.Chooser.Add(ev.Run, ev.Transcript))
		}
		if l.stopped {
			return
		}
	}
	l.sendRuns(l.Chooser.Flush())
	if !l.stopped {
		l.Chooser.SayWhatWasLeftOut()
	}
}

func (l *Loop) sendEvent(handlers []*Handler, ev *dedup.Event) {
	for _, h := range handlers {
		if h.Event != nil {
			l.handleError(h, h.Event(ev))
		}
	}
}

// sendRuns gives each run to the handlers, and then to the judge.
func (l *Loop) sendRuns(runs []usage.PricedRun) {
	for _, run := range runs {
		var masked usage.PricedRun
		for i := range l.Handlers {
			switch h := &l.Handlers[i]; {
			case h.Run == nil:
			case h.Masked:
				if masked.Run == nil {
					masked = l.Masker.Run(run)
				}
				l.handleError(h, h.Run(masked))
			default:
				l.handleError(h, h.Run(run))
			}
		}
		l.Judge.Run(run.Run)
		if l.stopped {
			return
		}
	}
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
		if h.Event != nil && h.Masked {
			l.masked, maskedNeeds = append(l.masked, h), maskedNeeds.with(h.Needs)
		} else if h.Event != nil {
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
