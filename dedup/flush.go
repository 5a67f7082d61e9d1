package dedup

import (
	"bytes"

	"github.com/cstream/cstream/decode/wire"
)

// flushes is what it takes to tell a run's deltas from its flushes, where the
// stream does not always mark them. docs/text.md explains the rule that this file
// follows, which holds with deltas and without.
type flushes struct {
	pieces, stamped int  // of the open message: all, and those with a time
	lastPiece       int  // where in the run's text the last of them starts
	streaming       bool // the run is known to send deltas

	// waiting is a piece that equals the open message or the whole text. Only
	// what comes next tells a repeat from "ha" after "ha". It aliases the run's text.
	waiting []byte
}

func (t *text) isUnmarkedFlush(ev *wire.Event) bool {
	return ev.Time.IsZero() && (t.streaming || t.stamped > 0)
}

// piece takes text that is new, unless it is a flush that looks like a delta.
func (s *stream) piece(r *openRun, ev *wire.Event) {
	t := &r.text
	if !ev.Time.IsZero() {
		t.stamped++
		t.streaming = t.streaming || t.stamped > 1
	}
	if t.isOpen() && (bytes.Equal(ev.Text, t.message()) || bytes.Equal(ev.Text, t.all)) {
		t.waiting = t.all[len(t.all)-len(ev.Text):]
		return
	}
	t.pieces, t.lastPiece = t.pieces+1, len(t.all)
	s.say(r, t.split.join(ev, &s.scratch))
}

// flush takes text that the agent had buffered.
func (s *stream) flush(r *openRun, ev *wire.Event) {
	t, flush := &r.text, ev.Text
	extends := bytes.HasPrefix(flush, t.message())
	switch open := t.isOpen(); {
	case len(flush) == 0:
	case open && bytes.Equal(flush, t.all):
		t.streaming = t.streaming || extends
	case open && (extends || t.streaming || bytes.HasSuffix(flush, t.message())):
		t.streaming = true
		s.replace(r, flush)
	case t.streaming && bytes.HasSuffix(t.all, flush):
	default:
		s.endMessage(r, Message{})
		s.say(r, flush)
	}
	t.stamp(ev.Time)
	s.endMessage(r, Message{ID: ev.MessageID})
}

// release lets a waiting piece through: no boundary came, so it was no repeat.
func (s *stream) release(r *openRun) {
	t := &r.text
	if piece := t.waiting; piece != nil {
		t.waiting, t.pieces, t.lastPiece = nil, t.pieces+1, len(t.all)
		s.say(r, piece)
	}
}

// boundaryAfterFlush is a boundary before which the flush looks like a piece. If
// deltas were lost, that flush equalled nothing and has been taken for one. It is
// known by holding all the earlier pieces.
func (s *stream) boundaryAfterFlush(r *openRun) {
	t := &r.text
	if t.waiting == nil && t.pieces > 1 && t.streaming {
		earlier, last := t.all[t.start:t.lastPiece], t.all[t.lastPiece:]
		if len(last) > len(earlier) && isSubsequence(withoutSpace(earlier), last) {
			s.replace(r, bytes.Clone(last))
		}
	}
	s.boundary(r)
}

func isSubsequence(part, whole []byte) bool {
	for _, c := range whole {
		if len(part) > 0 && part[0] == c {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// cutOff closes the text of a run that has no result. A piece that repeats
// several others was their flush; one that repeats a single piece may be new.
func (s *stream) cutOff(r *openRun) {
	if r.text.pieces < 2 {
		s.release(r)
	}
	s.boundary(r)
}
