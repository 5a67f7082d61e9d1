package render

import (
	"bytes"
	"io"
	"slices"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// A messageWriter writes the messages and thoughts of runs to a page, and keeps those of concurrent
// runs from mixing.
//
// A message that begins while only its own run is open becomes the currentSpeaker. If the input is a
// pipe, the currentSpeaker is printed as it arrives. The output of other runs is queued until the
// currentSpeaker ends. Any other message is printed when it ends, in its final form.
type messageWriter struct {
	page
	Options
	wrap *wrapper // nil leaves long lines as they are

	// label, if set, returns the prefix for a paragraph that was written while other runs were
	// open.
	label func(*dedup.Run) string

	drafts         map[voice]*draft
	spare          *draft // an ended draft, kept to reuse its buffer
	currentSpeaker *draft // the draft that other runs must wait for, if any
	paragraphOwner voice  // whose paragraph is open

	waiting     []func() // writes that wait for currentSpeaker to end
	waitingRuns map[*dedup.Run]bool
}

// A voice identifies a run's messages or its thinking.
type voice struct {
	run      *dedup.Run
	thinking bool
}

// A draft is an open message or thought.
type draft struct {
	voice
	held       []byte // not printed yet
	begun      bool   // some of the draft has been printed
	needsLabel bool   // other runs were open before printing began
}

// newMessageWriter returns a messageWriter for w. It shows control characters as escapes on a
// terminal, and everywhere if alwaysEscape is set.
func newMessageWriter(w io.Writer, o Options, alwaysEscape bool) *messageWriter {
	p := &messageWriter{page: page{Sink: display.Sink{W: w}}, Options: o, drafts: map[voice]*draft{}, waitingRuns: map[*dedup.Run]bool{}}
	if alwaysEscape || o.terminal() {
		p.writeText = func(text []byte) { p.styled(display.Printable(string(text))) }
	} else if o.Color {
		p.writeText = func(text []byte) { p.styled(string(text)) }
	}
	return p
}

func (p *messageWriter) styled(text string) {
	if p.wrap != nil {
		text = p.wrap.fit(text, p.Width())
	}
	if p.paragraphOwner.thinking {
		text = p.paint(display.Dim, text)
	}
	p.Print(text)
}

func (p *messageWriter) Close() error {
	p.endParagraph()
	return p.Err
}

func (p *messageWriter) Event(ev *dedup.Event) error {
	switch ev.Kind {
	case dedup.Text:
		p.add(voice{ev.Run, false}, ev.Text, ev)
	case dedup.Thinking:
		if p.Thinking {
			p.add(voice{ev.Run, true}, ev.Thought, ev)
		}
	case dedup.MessageEnded:
		p.end(voice{ev.Run, false}, ev.Message.Text)
	case dedup.MessageWithdrawn:
		p.end(voice{ev.Run, false}, []byte{})
	case dedup.ThinkingEnded:
		p.end(voice{ev.Run, true}, nil)
	case dedup.RunEnded:
		if p.waitingRuns[ev.Run] { // the current speaker's run may have died, so stop waiting
			p.cutSpeaker()
		}
	}
	return p.Err
}

func (p *messageWriter) add(v voice, text []byte, ev *dedup.Event) {
	d := p.currentSpeaker
	if d == nil || d.voice != v {
		d = p.draftOf(v)
	}
	if p.currentSpeaker == nil && ev.OpenRuns <= 1 {
		p.currentSpeaker = d
	}
	d.needsLabel = d.needsLabel || ev.OpenRuns > 1 && !d.begun
	if ev.Revised && !d.begun {
		d.held = d.held[:0]
	}
	d.held = append(d.held, text...)
	if p.currentSpeaker == d && !ev.Input.IsRegularFile {
		p.printHeld(d)
	}
}

func (p *messageWriter) draftOf(v voice) *draft {
	d := p.drafts[v]
	if d != nil {
		return d
	}
	d = p.spare
	if d == nil {
		d = new(draft)
	}
	*d = draft{voice: v, held: d.held[:0]}
	p.drafts[v], p.spare = d, nil
	return d
}

func (p *messageWriter) printHeld(d *draft) {
	if len(d.held) > 0 {
		p.say(d.voice, d.held, d.needsLabel)
		d.held, d.begun = d.held[:0], true
	}
}

// end ends a message or thought. If nothing of the draft has been printed and whole is not nil,
// whole is printed instead of the draft.
func (p *messageWriter) end(v voice, whole []byte) {
	d := p.drafts[v]
	if d == nil {
		return
	}
	delete(p.drafts, v)
	p.spare = d
	rest, needsLabel := d.held, d.needsLabel
	if !d.begun && whole != nil {
		rest = whole
	}
	if p.currentSpeaker == d {
		p.currentSpeaker = nil
	}
	if p.mustWait(v.run) {
		kept := bytes.Clone(rest)
		p.writeOrQueue(v.run, func() { p.finish(v, kept, needsLabel) })
		return
	}
	p.finish(v, rest, needsLabel)
	if p.currentSpeaker == nil {
		p.printWaiting()
	}
}

func (p *messageWriter) finish(v voice, rest []byte, needsLabel bool) {
	if len(rest) > 0 {
		p.say(v, rest, needsLabel)
	}
	if p.paragraphOwner == v {
		p.endParagraph()
	}
}

func (p *messageWriter) mustWait(run *dedup.Run) bool {
	return p.currentSpeaker != nil && p.currentSpeaker.run != run
}

// writeOrQueue calls write at once, or queues it if another run is speaking.
func (p *messageWriter) writeOrQueue(run *dedup.Run, write func()) {
	if !p.mustWait(run) {
		write()
		return
	}
	p.waiting, p.waitingRuns[run] = append(p.waiting, write), true
}

// cutSpeaker ends the current speaker's paragraph early, and prints the queued output.
func (p *messageWriter) cutSpeaker() {
	if p.currentSpeaker != nil {
		p.printHeld(p.currentSpeaker)
		p.endParagraph()
		p.currentSpeaker = nil
	}
	p.printWaiting()
}

func (p *messageWriter) printWaiting() {
	if len(p.waiting) == 0 {
		return
	}
	for _, write := range p.waiting {
		write()
	}
	p.waiting, p.waitingRuns = nil, map[*dedup.Run]bool{}
}

func (p *messageWriter) say(v voice, text []byte, needsLabel bool) {
	if p.paragraphOwner != v {
		p.endParagraph()
		p.paragraphOwner = v
	}
	if !p.inParagraph && p.wrap != nil {
		p.wrap.column = 0
	}
	if !p.inParagraph && needsLabel && p.label != nil {
		text = slices.Concat([]byte(p.label(v.run)), dedup.TrimBlankLines(text))
	}
	p.text(text)
}
