package dedup

import "github.com/cstream/cstream/decode/wire"

// thought is the state of a run's thinking.
type thought struct {
	open  bool
	split splitRune
}

func (s *stream) thinking(r *openRun, ev *wire.Event) {
	if ev.Kind != wire.Thought || !r.thought.open { // a whole thought after deltas only repeats them
		more := Event{Kind: Thinking, Run: r.Run, Thought: r.thought.split.join(ev, &s.scratch)}
		if ev.Kind != wire.Thought && !ev.Partial {
			more.Original = s.lineOf(ev)
		}
		r.thought.open = true
		s.emit(more)
	}
	if ev.Kind != wire.Thinking {
		s.endThought(r)
	}
}

func (s *stream) endThought(r *openRun) {
	if r.thought.open {
		r.thought = thought{}
		s.emit(Event{Kind: ThinkingEnded, Run: r.Run})
	}
}
