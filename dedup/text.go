package dedup

import (
	"bytes"
	"slices"
	"time"
	"unicode"

	"github.com/cstream/cstream/decode/wire"
)

// A Message is something that the agent said, whole.
type Message struct {
	Text []byte    // as it came; it may be blank
	Time time.Time // of its last event that had one
	ID   []byte    // the agent's own, if any
	Plan bool      // it is the plan of plan mode
	// InOriginal is set if an Original line holds the message too.
	InOriginal bool
}

// Trim returns a message as the views show it: without its leading blank lines and
// its trailing white space.
func Trim(text []byte) []byte { return TrimBlankLines(bytes.TrimRightFunc(text, unicode.IsSpace)) }

// TrimBlankLines drops the blank lines that text starts with, and keeps the
// indentation of the first other one.
func TrimBlankLines(text []byte) []byte {
	blank := text[:len(text)-len(bytes.TrimLeftFunc(text, unicode.IsSpace))]
	return text[bytes.LastIndexByte(blank, '\n')+1:]
}

func (m *Message) clone() *Message {
	kept := *m
	kept.Text, kept.ID = bytes.Clone(m.Text), bytes.Clone(m.ID)
	return &kept
}

// text is what a run has said.
type text struct {
	all   []byte // every message so far, joined
	start int    // the open message is all[start:]; none is open if that is empty
	whole int    // it has come as whole blocks up to here
	last  int    // where the last message began
	time  time.Time
	split splitRune
	plans map[string]bool
	flushes
}

func (t *text) message() []byte { return t.all[t.start:] }
func (t *text) isOpen() bool    { return t.start < len(t.all) || t.split.high != 0 }

// isWhole reports whether the open message ends with a whole block, and so may be over.
func (t *text) isWhole() bool { return t.whole > t.start && t.whole == len(t.all) }

// endsBlocks reports whether an event shows that the last block was the message's last.
func endsBlocks(ev *wire.Event) bool {
	switch ev.Kind {
	case wire.Delta, wire.Block, wire.Withdrawn, wire.Thinking, wire.Thought, wire.Notice:
		return !ev.Continues
	}
	return ev.Kind == wire.Resumed
}

func (s *stream) speech(r *openRun, ev *wire.Event) {
	t := &r.text
	s.release(r)
	if ev.Kind == wire.Withdrawn {
		s.withdraw(r)
		return
	}
	if len(ev.Text) == 0 && ev.Kind != wire.Flush {
		return
	}
	s.endThought(r)
	if ev.Kind == wire.Flush || ev.Kind == wire.MaybeDelta && t.isUnmarkedFlush(ev) {
		s.flush(r, ev)
		return
	}
	t.stamp(ev.Time)
	switch ev.Kind {
	case wire.MaybeDelta:
		s.piece(r, ev)
	case wire.Delta:
		s.say(r, t.split.join(ev, &s.scratch))
	case wire.Block:
		s.replace(r, slices.Concat(t.all[t.start:max(t.start, t.whole)], ev.Text))
		t.whole = len(t.all)
	case wire.Message:
		s.replace(r, ev.Text)
		s.endMessage(r, Message{InOriginal: true})
	}
}

func (t *text) stamp(at time.Time) {
	if !at.IsZero() {
		t.time = at
	}
}

// replace makes whole the open message. Deltas only foretold it.
func (s *stream) replace(r *openRun, whole []byte) {
	t := &r.text
	t.split = splitRune{}
	if rest, ok := bytes.CutPrefix(whole, t.message()); ok {
		s.say(r, rest)
		return
	}
	differs := !bytes.Equal(withoutSpace(t.message()), withoutSpace(whole))
	t.all = append(t.all[:t.start], whole...)
	if differs {
		s.scratch = append(append(s.scratch[:0], "\n\n"...), TrimBlankLines(t.message())...)
		s.emit(Event{Kind: Text, Run: r.Run, Text: s.scratch, Revised: true})
	}
}

func withoutSpace(text []byte) []byte { return bytes.Join(bytes.Fields(text), nil) }

func (s *stream) withdraw(r *openRun) {
	t := &r.text
	if t.whole > t.start { // only the deltas after its whole blocks are void
		s.replace(r, bytes.Clone(t.all[t.start:t.whole]))
	} else if t.isOpen() {
		t.all, t.split = t.all[:t.start], splitRune{}
		s.emit(Event{Kind: MessageWithdrawn, Run: r.Run})
	}
}

// boundary marks a point that no message or thought goes on past.
func (s *stream) boundary(r *openRun) {
	r.text.waiting = nil
	s.endThought(r)
	s.endMessage(r, Message{})
}

// restOfResult says what only a successful result holds, as with --output-format json.
func (s *stream) restOfResult(r *openRun, result []byte) {
	if s.omit.Has(wire.OmitText) {
		return
	}
	rest, ok := bytes.CutPrefix(result, r.text.all)
	if !r.Agent.ResultHasAllText {
		s.noteAnswer(r, result)
		rest, ok = result, !bytes.HasSuffix(bytes.TrimSpace(r.text.all), bytes.TrimSpace(result))
	}
	if ok {
		s.say(r, rest)
		s.endMessage(r, Message{InOriginal: !r.Agent.ResultHasAllText})
	}
}

func (s *stream) say(r *openRun, more []byte) {
	if len(more) > 0 {
		r.text.all = append(r.text.all, more...)
		s.emit(Event{Kind: Text, Run: r.Run, Text: more})
	}
}

// endMessage ends the open message, if there is one, as m with its text and time.
func (s *stream) endMessage(r *openRun, m Message) {
	t := &r.text
	s.say(r, t.split.end())
	if t.isOpen() {
		m.Text, m.Time, m.InOriginal, t.last = t.message(), t.time, m.InOriginal || t.whole > t.start, t.start
		s.emitMessage(r, m)
	}
	t.start, t.time, t.pieces, t.stamped = len(t.all), time.Time{}, 0, 0
}

func (s *stream) emitMessage(r *openRun, m Message) {
	s.message = m
	s.emit(Event{Kind: MessageEnded, Run: r.Run, Message: &s.message})
}

// plan says a plan the first time that it is seen. It stays out of the run's
// text, since flushes and the result leave it out too.
func (s *stream) plan(r *openRun, plan []byte, at time.Time) {
	if len(plan) == 0 || r.text.plans[string(plan)] || s.omit.Has(wire.OmitText) {
		return
	}
	r.text.plans = add(r.text.plans, string(plan), true)
	s.boundary(r)
	s.emit(Event{Kind: Text, Run: r.Run, Text: plan})
	s.emitMessage(r, Message{Text: plan, Time: at, Plan: true, InOriginal: true})
}
