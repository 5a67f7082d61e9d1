package dedup

import (
	"bytes"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/scan"
)

// A Message is something that the agent said, whole.
type Message struct {
	Text        []byte     // as it came; it may be blank
	Time        decode.Int // of its last event that had one
	ModelCallID []byte
	Plan        bool // it is the plan of plan mode
}

// text is what a run has said. docs/text.md explains the rule that this file
// follows, which holds with deltas and without.
type text struct {
	all   []byte // every message so far, joined
	start int    // the open message is all[start:]; none is open if that is empty
	time  decode.Int

	stamped   int  // timestamped pieces of the open message
	streaming bool // the run is known to send deltas

	// waiting is a piece that equals the open message or the whole text. Only
	// what comes next tells a repeat from "ha" after "ha". It aliases all.
	waiting []byte
	seam    seam
	plans   map[string]bool
}

func (t *text) message() []byte { return t.all[t.start:] }
func (t *text) isOpen() bool    { return t.start < len(t.all) || t.seam.high != 0 }

func (s *stream) assistant(r *Run) {
	t, wire := &r.text, s.wire
	s.release(r)
	if len(wire.Text) == 0 && wire.ModelCallID == nil {
		return
	}
	s.endThought(r)
	if wire.ModelCallID != nil || !wire.Time.Known && (t.streaming || t.stamped > 0) {
		s.flush(r, wire.Text)
	} else {
		s.piece(r)
	}
}

// piece takes text that is new, unless it is a flush that looks like a delta.
func (s *stream) piece(r *Run) {
	t, piece := &r.text, s.wire.Text
	if s.wire.Time.Known {
		t.stamped, t.time = t.stamped+1, s.wire.Time
		t.streaming = t.streaming || t.stamped > 1
	}
	if t.isOpen() && (bytes.Equal(piece, t.message()) || bytes.Equal(piece, t.all)) {
		t.waiting = t.all[len(t.all)-len(piece):]
		return
	}
	s.say(r, t.seam.join(s.wire, &s.scratch))
}

// flush takes text that the CLI had buffered: a repeat if deltas came before
// it, and otherwise the only copy.
func (s *stream) flush(r *Run, flush []byte) {
	t := &r.text
	rest, extends := bytes.CutPrefix(flush, t.message())
	switch open := t.isOpen(); {
	case open && bytes.Equal(flush, t.all):
		t.streaming = t.streaming || extends
	case open && extends:
		t.streaming, t.seam = true, seam{}
		s.say(r, rest)
	case t.streaming && (open || bytes.HasSuffix(t.all, flush)):
	default:
		s.endMessage(r, nil)
		s.say(r, flush)
	}
	t.time = s.wire.Time.Or(t.time)
	s.endMessage(r, s.wire.ModelCallID)
}

// release lets a waiting piece through: no boundary came, so it was no repeat.
func (s *stream) release(r *Run) {
	if piece := r.text.waiting; piece != nil {
		r.text.waiting = nil
		s.say(r, piece)
	}
}

// boundary marks a point before which the CLI flushes its text.
func (s *stream) boundary(r *Run) {
	r.text.waiting = nil
	s.endThought(r)
	s.endMessage(r, nil)
}

// restOfResult says what only the result holds, as with --output-format json.
func (s *stream) restOfResult(r *Run) {
	if rest, ok := bytes.CutPrefix(s.wire.Text, r.text.all); ok {
		s.say(r, rest)
		s.endMessage(r, nil)
	}
}

func (s *stream) say(r *Run, more []byte) {
	if len(more) > 0 {
		r.text.all = append(r.text.all, more...)
		s.event.Text = more
		s.emit(Text, r)
	}
}

func (s *stream) endMessage(r *Run, modelCallID []byte) {
	t := &r.text
	s.say(r, t.seam.end())
	if t.isOpen() {
		s.message = Message{Text: t.message(), Time: t.time, ModelCallID: modelCallID}
		s.event.Message = &s.message
		s.emit(MessageEnded, r)
	}
	t.start, t.stamped, t.time = len(t.all), 0, decode.Int{}
}

// plan says a plan the first time that it is seen. It stays out of the run's
// text, since flushes and the result leave it out too.
func (s *stream) plan(r *Run, quoted scan.Quoted) {
	plan := quoted.String()
	if plan == "" || r.text.plans[plan] {
		return
	}
	if r.text.plans == nil {
		r.text.plans = map[string]bool{}
	}
	r.text.plans[plan] = true
	s.boundary(r)
	s.message = Message{Text: []byte(plan), Time: s.wire.Time, Plan: true}
	s.event.Text = s.message.Text
	s.emit(Text, r)
	s.event.Message = &s.message
	s.emit(MessageEnded, r)
}
