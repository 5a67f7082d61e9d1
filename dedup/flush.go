package dedup

import (
	"bytes"

	"github.com/cstream/cstream/decode/wire"
)

// flushes is the state needed to distinguish a run's deltas from its flushes, which the stream does
// not always mark. A flush is a whole message that the agent had buffered. A piece is text that may
// be either a delta or a flush. docs/text.md explains the rule that this file follows, which holds
// with and without deltas.
type flushes struct {
	pieces, timedPieces int  // how many pieces the open message has, and how many had a time
	lastPiece           int  // the offset of the last piece in text.all
	streaming           bool // the run is known to send deltas

	// waiting is a piece that equals the open message or the run's whole text. Only the next event
	// shows whether it is a repeat or new text, as when "ha" follows "ha". It aliases text.all.
	waiting []byte
}

func (t *text) isUnmarkedFlush(ev *wire.Event) bool {
	return ev.Time.IsZero() && (t.streaming || t.timedPieces > 0)
}

// takePiece appends a piece to the open message. A piece that could be a flush is held in waiting.
func (s *stream) takePiece(r *openRun, ev *wire.Event) {
	t := &r.text
	if !ev.Time.IsZero() {
		t.timedPieces++
		t.streaming = t.streaming || t.timedPieces > 1
	}
	if t.isOpen() && (bytes.Equal(ev.Text, t.message()) || bytes.Equal(ev.Text, t.all)) {
		t.waiting = t.all[len(t.all)-len(ev.Text):]
		return
	}
	t.pieces, t.lastPiece = t.pieces+1, len(t.all)
	s.appendText(r, t.split.join(ev, &s.scratch))
}

// takeFlush handles text that the agent had buffered. It emits whatever is new, and ends the
// message.
func (s *stream) takeFlush(r *openRun, ev *wire.Event) {
	t, flush := &r.text, ev.Text
	extends := bytes.HasPrefix(flush, t.message())
	switch open := t.isOpen(); {
	case len(flush) == 0:
	case open && bytes.Equal(flush, t.all):
		t.streaming = t.streaming || extends
	case open && (extends || t.streaming || bytes.HasSuffix(flush, t.message())):
		t.streaming = true
		s.replaceMessage(r, flush)
	case t.streaming && bytes.HasSuffix(t.all, flush):
	default:
		s.endMessage(r, Message{})
		s.appendText(r, flush)
	}
	t.noteTime(ev.Time)
	s.endMessage(r, Message{ID: ev.MessageID})
}

// releaseWaiting emits the waiting piece, if any. No boundary followed it, so it was not a repeat.
func (s *stream) releaseWaiting(r *openRun) {
	t := &r.text
	if piece := t.waiting; piece != nil {
		t.waiting, t.pieces, t.lastPiece = nil, t.pieces+1, len(t.all)
		s.appendText(r, piece)
	}
}

// boundaryAfterFlush is boundary for the events, such as a retry, before which a flush looks like a
// piece. If deltas were lost, the flush did not equal the open message and was appended as a piece.
// Such a flush is recognized because it contains all the earlier pieces, in order.
func (s *stream) boundaryAfterFlush(r *openRun) {
	t := &r.text
	if t.waiting == nil && t.pieces > 1 && t.streaming {
		earlier, last := t.all[t.start:t.lastPiece], t.all[t.lastPiece:]
		if len(last) > len(earlier) && isSubsequence(withoutSpace(earlier), last) {
			s.replaceMessage(r, bytes.Clone(last))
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

// cutOff closes the text of a run that has no result. A waiting piece that repeats several pieces
// was their flush, and is dropped. A waiting piece that repeats a single piece may be new, and is
// kept.
func (s *stream) cutOff(r *openRun) {
	if r.text.pieces < 2 {
		s.releaseWaiting(r)
	}
	s.boundary(r)
}
