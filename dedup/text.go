package dedup

import (
	"bytes"
	"slices"
	"time"
	"unicode"

	"github.com/cstream/cstream/decode/wire"
)

// A Message is one complete message of the agent's.
type Message struct {
	Text []byte    // untrimmed; it may be blank
	Time time.Time // the time of its last event that had a timestamp
	ID   []byte    // the agent's id for the message, if any
	Plan bool      // the message is the plan that the agent wrote in plan mode
	// InOriginal is set if an Original line holds the message too.
	InOriginal bool
}

// Trim returns a message as the views show it: without its leading blank lines and
// its trailing white space.
func Trim(text []byte) []byte { return TrimBlankLines(bytes.TrimRightFunc(text, unicode.IsSpace)) }

// TrimBlankLines drops the blank lines that text starts with. It keeps the indentation of the first
// line that is not blank.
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
	start int    // the open message is all[start:]; if that is empty, no message is open
	whole int    // up to this offset, the open message came as whole blocks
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

// takeText handles an event that adds, repeats or withdraws message text.
func (s *stream) takeText(r *openRun, ev *wire.Event) {
	t := &r.text
	s.releaseWaiting(r)
	if ev.Kind == wire.Withdrawn {
		s.withdraw(r)
		return
	}
	if len(ev.Text) == 0 && ev.Kind != wire.Flush {
		return
	}
	s.endThought(r)
	if ev.Kind == wire.Flush || ev.Kind == wire.MaybeDelta && t.isUnmarkedFlush(ev) {
		s.takeFlush(r, ev)
		return
	}
	t.noteTime(ev.Time)
	switch ev.Kind {
	case wire.MaybeDelta:
		s.takePiece(r, ev)
	case wire.Delta:
		s.appendText(r, t.split.join(ev, &s.scratch))
	case wire.Block:
		s.replaceMessage(r, slices.Concat(t.all[t.start:max(t.start, t.whole)], ev.Text))
		t.whole = len(t.all)
	case wire.Message:
		s.replaceMessage(r, ev.Text)
		s.endMessage(r, Message{InOriginal: true})
	}
}

func (t *text) noteTime(at time.Time) {
	if !at.IsZero() {
		t.time = at
	}
}

// replaceMessage sets the open message to whole, which takes precedence over its deltas. If whole
// extends the text so far, only the rest is emitted. If it differs by more than white space, it is
// emitted again as a Revised event.
func (s *stream) replaceMessage(r *openRun, whole []byte) {
	t := &r.text
	t.split = splitRune{}
	if rest, ok := bytes.CutPrefix(whole, t.message()); ok {
		s.appendText(r, rest)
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
	if t.whole > t.start { // only the deltas after the whole blocks are withdrawn
		s.replaceMessage(r, bytes.Clone(t.all[t.start:t.whole]))
	} else if t.isOpen() {
		t.all, t.split = t.all[:t.start], splitRune{}
		s.emit(Event{Kind: MessageWithdrawn, Run: r.Run})
	}
}

// boundary ends the open message and thought. It drops a waiting piece, which has proved to be a
// repeat.
func (s *stream) boundary(r *openRun) {
	r.text.waiting = nil
	s.endThought(r)
	s.endMessage(r, Message{})
}

// restOfResult emits the text that appears only in a successful result, as with --output-format
// json.
func (s *stream) restOfResult(r *openRun, result []byte) {
	if s.omit.Has(wire.OmitText) {
		return
	}
	rest, ok := bytes.CutPrefix(result, r.text.all)
	if !r.Agent.ResultHasAllText {
		s.completeResult(r, result)
		rest, ok = result, !bytes.HasSuffix(bytes.TrimSpace(r.text.all), bytes.TrimSpace(result))
	}
	if ok {
		s.appendText(r, rest)
		s.endMessage(r, Message{InOriginal: !r.Agent.ResultHasAllText})
	}
}

func (s *stream) appendText(r *openRun, more []byte) {
	if len(more) > 0 {
		r.text.all = append(r.text.all, more...)
		s.emit(Event{Kind: Text, Run: r.Run, Text: more})
	}
}

// endMessage ends the open message, if there is one. It fills in m's text and time, and emits m.
func (s *stream) endMessage(r *openRun, m Message) {
	t := &r.text
	s.appendText(r, t.split.end())
	if t.isOpen() {
		m.Text, m.Time, m.InOriginal, t.last = t.message(), t.time, m.InOriginal || t.whole > t.start, t.start
		s.emitMessage(r, m)
	}
	t.start, t.time, t.pieces, t.timedPieces = len(t.all), time.Time{}, 0, 0
}

func (s *stream) emitMessage(r *openRun, m Message) {
	s.message = m
	s.emit(Event{Kind: MessageEnded, Run: r.Run, Message: &s.message})
}

// plan emits a plan as a message, the first time that the plan is seen. The plan stays out of
// text.all, since flushes and the result leave it out too.
func (s *stream) plan(r *openRun, plan []byte, at time.Time) {
	if len(plan) == 0 || r.text.plans[string(plan)] || s.omit.Has(wire.OmitText) {
		return
	}
	r.text.plans = withKey(r.text.plans, string(plan), true)
	s.boundary(r)
	s.emit(Event{Kind: Text, Run: r.Run, Text: plan})
	s.emitMessage(r, Message{Text: plan, Time: at, Plan: true, InOriginal: true})
}
