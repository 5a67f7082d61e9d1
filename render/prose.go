package render

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/cstream/cstream/dedup"
)

// prose puts what runs say on a page. The text of a lone run streams. While
// several are open, each message is held until it ends, so that none mix.
type prose struct {
	page
	Options
	wrap *wrapper // nil leaves long lines as they are

	speaker voice // whose paragraph is open
	held    map[voice][]byte
}

// A voice is a run's speech or its thinking.
type voice struct {
	run      *dedup.Run
	thinking bool
}

// newProse shows control characters as escapes on a terminal, or if safe is set.
func newProse(w io.Writer, o Options, safe bool) *prose {
	p := &prose{page: page{sink: sink{w: w}}, Options: o, held: map[voice][]byte{}}
	if safe || o.terminal() {
		p.show = func(text []byte) { p.styled(Printable(string(text))) }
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
		text = p.paint(dim, text)
	}
	p.print(text)
}

func (p *prose) take(ev *dedup.Event) {
	switch ev.Kind {
	case dedup.Text:
		p.add(voice{ev.Run, false}, ev.Text, ev.OpenRuns)
	case dedup.Thinking:
		if p.Thinking {
			p.add(voice{ev.Run, true}, ev.Thought, ev.OpenRuns)
		}
	case dedup.MessageEnded, dedup.ThinkingEnded:
		v := voice{ev.Run, ev.Kind == dedup.ThinkingEnded}
		if p.release(v); p.speaker == v {
			p.endParagraph()
		}
	case dedup.RunStarted:
		// The others may have died, and then their messages would never end.
		p.releaseAll()
		p.endParagraph()
	case dedup.RunEnded:
		if ev.OpenRuns == 1 {
			p.releaseAll()
		}
	}
}

func (p *prose) add(v voice, text []byte, openRuns int) {
	if openRuns > 1 {
		p.held[v] = append(p.held[v], text...)
	} else if len(text) > 0 {
		p.say(v, text)
	}
}

func (p *prose) say(v voice, text []byte) {
	if p.speaker != v {
		p.endParagraph()
		p.speaker = v
	}
	if !p.inParagraph && p.wrap != nil {
		p.wrap.column = 0
	}
	p.text(text)
}

func (p *prose) release(v voice) {
	if text, ok := p.held[v]; ok {
		delete(p.held, v)
		p.say(v, text)
	}
}

func (p *prose) releaseAll() {
	oldestFirst := func(a, b voice) int {
		return cmp.Or(a.run.Number-b.run.Number, a.rank()-b.rank())
	}
	for _, v := range slices.SortedFunc(maps.Keys(p.held), oldestFirst) {
		p.release(v)
	}
}

// rank puts a run's thinking before its speech.
func (v voice) rank() int {
	if v.thinking {
		return 0
	}
	return 1
}
