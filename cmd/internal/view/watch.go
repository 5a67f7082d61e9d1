package view

import (
	"cmp"
	"container/list"
	"fmt"
	"time"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/render"
)

// slowCall is how long a call may run before a line says that it is still running. It applies where
// there is no status line, as in a CI log, so that a command which hangs can be seen.
const slowCall = 10 * time.Second

// Watch shows a run to a person as it happens. The status line shows what waitingFor returns or, if that
// is empty, what the run is doing. mayFailLate reports whether the command can still fail after a
// successful result, as it can with a gate or a child.
func (o *Output) Watch(waitingFor func() string, mayFailLate func() bool) loop.Handler {
	return withVerdict(o.watch(waitingFor), o.Judge, mayFailLate)
}

func (o *Output) watch(waitingFor func() string) loop.Handler {
	look := o.Look
	if !o.Stream.Smart {
		look.SlowCall, look.Flush = slowCall, func() { _ = o.Flush() } // the next write returns the same error
	}
	watch := render.NewWatch(o.defused(), look)
	needs := loop.Needs{Text: true, Thinking: look.Thinking, Calls: true, Progress: true, Contents: look.Verbose, Comparisons: true}
	h := loop.Handler{Needs: needs, UsesDisk: true, Event: watch.Event, End: watch.Close}
	if !o.Stream.Smart || o.Runners != (display.Runners{}) {
		return h
	}
	doing := &activity{elements: map[callID]*list.Element{}}
	h.Needs.Thinking = true
	h.Start = func() error {
		o.Stream.ShowStatus(look.Color, func(elapsed time.Duration) string { return statusLine(cmp.Or(waitingFor(), doing.String()), elapsed) })
		return nil
	}
	h.Event = func(ev *dedup.Event) error {
		doing.update(ev)
		return watch.Event(ev)
	}
	return h
}

func statusLine(doing string, elapsed time.Duration) string {
	if doing == "" {
		return ""
	}
	return fmt.Sprintf("%d:%02d  %s", int(elapsed.Minutes()), int(elapsed.Seconds())%60, doing)
}

// withVerdict wraps h so that each run's summary also says what has gone wrong since the previous
// summary. If waits returns true, the summary of a successful run is held back until another run has an
// event, or else until the verdict is known. A run that was recorded elsewhere and arrives through a
// pipe is not held back, since the pipe may never end.
func withVerdict(h loop.Handler, j *verdict.Judge, waits func() bool) loop.Handler {
	var held *dedup.Event
	reported := 0
	release := func(v verdict.Verdict) error {
		if held == nil {
			return nil
		}
		ev := held
		ev.Note, _ = verdict.Verdict{Reasons: v.Reasons[reported:]}.Trouble()
		held, reported = nil, len(v.Reasons)
		return h.Event(ev)
	}
	judged := loop.Handler{Needs: h.Needs, UsesDisk: true, Start: h.Start}
	judged.Event = func(ev *dedup.Event) error {
		if ev.Run != nil && held != nil && ev.Run != held.Run {
			if err := release(j.SoFar()); err != nil {
				return err
			}
		}
		if ev.Kind != dedup.RunEnded {
			return h.Event(ev)
		}
		end := *ev
		held = &end
		isFollowed := ev.Run.Record != nil && !ev.Input.IsRecording && !ev.Input.IsRegularFile // as with tail -F of a log
		if waits() && ev.Run.Status == dedup.RunSuccess && !isFollowed {
			return nil
		}
		return release(j.SoFar())
	}
	judged.Close = func(v verdict.Verdict) error { return cmp.Or(release(v), h.End()) }
	return judged
}
