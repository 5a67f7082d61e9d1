package render

import (
	"cmp"
	"io"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// Watch writes a run for a person to follow: its prompt, its text as it arrives, a line for each
// call, and a summary. For a failed command it also shows the end of the output. It never moves the
// cursor.
func Watch(w io.Writer, events iter.Seq[*dedup.Event], o Options) error {
	return runView(NewWatch(w, o), events)
}

// NewWatch returns a View that writes what [Watch] writes.
//
// The caller may set the Note of a RunEnded event to report another problem, such as "the time ran
// out". The summary then does not call the run a success.
func NewWatch(w io.Writer, o Options) View {
	v := &watcher{messageWriter: newMessageWriter(w, o, true), runs: map[*dedup.Run]*watchedRun{}, timers: map[callID]*time.Timer{}}
	v.label = v.labelOf
	if o.terminal() {
		v.wrap = new(wrapper)
	}
	return v
}

type watcher struct {
	mu sync.Mutex // guards the watcher, since the timers write from other goroutines
	*messageWriter
	runs       map[*dedup.Run]*watchedRun
	timers     map[callID]*time.Timer // for each open call, the timer that reports it as slow
	headless   *dedup.Run             // a run whose heading is delayed, since the next event may give its branch
	lastParent *subagent              // the subagent that made the call shown last, if any
}

// A callID identifies a call. A pointer would not do, because calls are copied.
type callID struct {
	run    *dedup.Run
	number int
}

type watchedRun struct {
	subagents map[string]*subagent // by the ID of the call that started the subagent
	todos     string               // the progress that was shown last
	label     string               // its branch or folder, once that has been used as its label
}

// logWidth is the maximum width of a line when the output is not a terminal. It keeps a long script that
// ran as one command from filling a CI log.
const logWidth = 300

func (v *watcher) width() int {
	if v.terminal() {
		return v.Width() - 1
	}
	return logWidth
}

// room returns the width that is left after text.
func (v *watcher) room(text string) int { return v.width() - ansi.StringWidth(text) }

func (v *watcher) Close() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	clear(v.timers)
	v.writeHeading()
	return v.messageWriter.Close()
}

func (v *watcher) Event(ev *dedup.Event) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.writeHeading()
	if err := v.messageWriter.Event(ev); err != nil {
		return err
	}
	run := ev.Run
	switch ev.Kind {
	case dedup.RunStarted:
		v.runs[run], v.headless = new(watchedRun), run
		if len(v.runs) == 1 {
			v.writeHeading()
		}
	case dedup.Prompted:
		tag := v.tag(run)
		v.writeOrQueue(run, func() { v.prompt(run.Prompt, tag) })
	case dedup.CallStarted:
		v.callStarted(ev)
	case dedup.CallUpdated:
		v.callUpdated(ev)
	case dedup.CallEnded:
		v.callEnded(ev)
	case dedup.Notice:
		v.interrupt(run)
		v.line(display.Clip("  "+v.tag(run)+v.paint(display.Yellow, display.OneLine(ev.Note)), v.width()))
	case dedup.MessageEnded:
		v.lastParent = nil
	case dedup.RunEnded:
		v.interrupt(run)
		v.summary(run, cmp.Or(run.Flaw(), ev.Note))
		delete(v.runs, run)
	}
	return v.Err
}

// interrupt lets run print a line now, even if another run is in the middle of a message. The line
// cannot wait, because that message may never end. If the input is a pipe, the message is broken off at
// this point. If the input is a file, the message is printed later.
func (v *watcher) interrupt(run *dedup.Run) {
	switch {
	case !v.mustWait(run):
	case run.Input.IsRegularFile:
		v.currentSpeaker = nil
		v.printWaiting()
	default:
		v.cutSpeaker()
	}
}

func (v *watcher) writeHeading() {
	if run := v.headless; run != nil {
		tag := v.tag(run)
		v.headless = nil
		if len(v.runs) == 2 { // label the earlier run now, since it may print nothing more before its summary
			for other := range v.runs {
				v.labelOf(other)
			}
		}
		v.writeOrQueue(run, func() { v.heading(run, tag) })
	}
}

func (v *watcher) heading(run *dedup.Run, tag string) {
	v.endList()
	if run.Input.Number > 1 || run.Input.HasNext {
		v.line(v.paint(display.Dim, display.ClipStart(display.OneLine(run.ID), v.width())))
	}
	if run.HasInit {
		head := tag + v.paint(display.Bold, display.Clip(display.OneLine(cmp.Or(run.Model, run.Agent.Title)), v.width()/2))
		if run.Cwd != "" {
			head += v.paint(display.Dim, " in "+display.ClipStart(display.OneLine(run.Cwd), v.room(head+" in ")))
		}
		v.line(head)
	}
	v.endList()
}

// promptLines is how many lines of a prompt are shown. A prompt may contain a whole diff.
const promptLines = 6

func (v *watcher) prompt(prompt, tag string) {
	lead := tag + v.paint(display.Dim, "> ")
	var lines []string
	rest := 0
	for line := range strings.Lines(strings.TrimSpace(prompt)) {
		if len(lines) > promptLines && !v.Verbose {
			rest++
			continue
		}
		line = printableLine(line)
		if len(line) > v.room(lead) {
			line = ansi.Wrap(line, max(v.room(lead), 2), "")
		}
		lines = append(lines, strings.Split(line, "\n")...)
	}
	if more := len(lines) - promptLines + rest; more > 1 && !v.Verbose {
		lines = append(lines[:promptLines], v.paint(display.Dim, "… "+display.Count(more, "more line")))
	}
	for _, line := range lines {
		v.line(strings.TrimRight(lead+line, " "))
	}
	v.endList()
}

// printableLine returns a line without its ending, and with tabs as spaces.
func printableLine(line string) string {
	return display.OneLine(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
}
