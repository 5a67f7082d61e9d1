package render

import (
	"bytes"
	"io"
	"slices"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
)

// prose puts what runs say on a page, so that no two messages mix.
//
// A message that begins while its run is alone has the floor. From a pipe it is
// printed as it comes, and what other runs say waits until it has ended. Any other
// message is printed when it ends, as it finally stands.
type prose struct {
	page
	Options
	wrap *wrapper // nil leaves long lines as they are

	// label, if set, returns what opens a paragraph of a run that was not alone.
	label func(*dedup.Run) string

	drafts  map[voice]*draft
	spare   *draft
	floor   *draft
	speaker voice // whose paragraph is open

	waiting     []func() // for the floor
	waitingRuns map[*dedup.Run]bool
}

// A voice is a run's speech or its thinking.
type voice struct {
	run      *dedup.Run
	thinking bool
}

// A draft is an open message or thought.
type draft struct {
	voice
	held   []byte // not printed yet
	begun  bool   // some has been
	shared bool   // other runs were open before any was
}

// newProse shows control characters as escapes on a terminal, or if safe is set.
func newProse(w io.Writer, o Options, safe bool) *prose {
	p := &prose{page: page{Sink: display.Sink{W: w}}, Options: o, drafts: map[voice]*draft{}, waitingRuns: map[*dedup.Run]bool{}}
	if safe || o.terminal() {
		p.show = func(text []byte) { p.styled(display.Printable(string(text))) }
	} else if o.Color {
		p.show = func(text []byte) { p.styled(string(text)) }
	}
	return p
}

func (p *prose) styled(text string) {
	if p.wrap != nil {
		text = p.wrap.fit(text, p.Width())
	}
	if p.speaker.thinking {
		text = p.paint(display.Dim, text)
	}
	p.Print(text)
}

func (p *prose) Close() error {
	p.endParagraph()
	return p.Err
}

func (p *prose) Event(ev *dedup.Event) error {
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
		if p.waitingRuns[ev.Run] { // the run that has the floor may have died
			p.clearFloor()
		}
	}
	return p.Err
}

func (p *prose) add(v voice, text []byte, ev *dedup.Event) {
	d := p.floor
	if d == nil || d.voice != v {
		d = p.draftOf(v)
	}
	if p.floor == nil && ev.OpenRuns <= 1 {
		p.floor = d
	}
	d.shared = d.shared || ev.OpenRuns > 1 && !d.begun
	if ev.Revised && !d.begun {
		d.held = d.held[:0]
	}
	d.held = append(d.held, text...)
	if p.floor == d && !ev.Input.IsRegularFile {
		p.printHeld(d)
	}
}

func (p *prose) draftOf(v voice) *draft {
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

func (p *prose) printHeld(d *draft) {
	if len(d.held) > 0 {
		p.say(d.voice, d.held, d.shared)
		d.held, d.begun = d.held[:0], true
	}
}

// end ends a message or thought. Unless it is nil, whole stands in place of a draft
// of which nothing has been printed.
func (p *prose) end(v voice, whole []byte) {
	d := p.drafts[v]
	if d == nil {
		return
	}
	delete(p.drafts, v)
	p.spare = d
	rest, shared := d.held, d.shared
	if !d.begun && whole != nil {
		rest = whole
	}
	if p.floor == d {
		p.floor = nil
	}
	if p.mustWait(v.run) {
		kept := bytes.Clone(rest)
		p.inTurn(v.run, func() { p.finish(v, kept, shared) })
		return
	}
	p.finish(v, rest, shared)
	if p.floor == nil {
		p.printWaiting()
	}
}

func (p *prose) finish(v voice, rest []byte, shared bool) {
	if len(rest) > 0 {
		p.say(v, rest, shared)
	}
	if p.speaker == v {
		p.endParagraph()
	}
}

func (p *prose) mustWait(run *dedup.Run) bool { return p.floor != nil && p.floor.run != run }

// inTurn calls write, at once or when the floor is free.
func (p *prose) inTurn(run *dedup.Run, write func()) {
	if !p.mustWait(run) {
		write()
		return
	}
	p.waiting, p.waitingRuns[run] = append(p.waiting, write), true
}

// clearFloor cuts the message that has the floor, and lets through what waits.
func (p *prose) clearFloor() {
	if p.floor != nil {
		p.printHeld(p.floor)
		p.endParagraph()
		p.floor = nil
	}
	p.printWaiting()
}

func (p *prose) printWaiting() {
	if len(p.waiting) == 0 {
		return
	}
	for _, write := range p.waiting {
		write()
	}
	p.waiting, p.waitingRuns = nil, map[*dedup.Run]bool{}
}

func (p *prose) say(v voice, text []byte, shared bool) {
	if p.speaker != v {
		p.endParagraph()
		p.speaker = v
	}
	if !p.inParagraph && p.wrap != nil {
		p.wrap.column = 0
	}
	if !p.inParagraph && shared && p.label != nil {
		text = slices.Concat([]byte(p.label(v.run)), dedup.TrimBlankLines(text))
	}
	p.text(text)
}
