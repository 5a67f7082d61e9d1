package dedup

import "github.com/cstream/cstream/decode"

// thought is the state of a run's thinking, which is never repeated.
type thought struct {
	open bool
	seam seam
}

func (s *stream) thinking(r *Run) {
	r.thought.open = true
	s.event.Thought = r.thought.seam.join(s.wire, &s.scratch)
	s.emit(Thinking, r)
	if s.wire.Kind == decode.ThinkingDone {
		s.endThought(r)
	}
}

// think takes thinking that is not an event of its own.
func (s *stream) think(r *Run, more []byte) {
	if len(more) > 0 {
		r.thought.open = true
		s.event.Thought = more
		s.emit(Thinking, r)
	}
}

func (s *stream) endThought(r *Run) {
	if r.thought.open {
		r.thought = thought{}
		s.emit(ThinkingEnded, r)
	}
}
