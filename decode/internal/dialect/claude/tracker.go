package claude

import (
	"bytes"
	"hash/maphash"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/runpath"
)

// A cue is a hint that Parse leaves for the tracker, in an event's Cue field. It marks a line
// whose meaning depends on other lines.
const (
	cueAsksBackground = iota + 1 // the call asks to run in the background
	cueNoDetail                  // the call's result has no detail to show whether it went to the background
	cueWakeup                    // the process will sleep, and then take another turn
	cueRequest                   // a request is being sent to the model
	cueOutputLimit               // the message hit the output limit, and will continue in mid-word
	cueRefusedPrompt             // a hook has refused the prompt
	cueNoTurn                    // the result ends a turn in which the model never ran
	cueEmptyTaskTurn             // like cueNoTurn, but a task's notification triggered the turn
	cueMessageStart              // the main agent's next message begins
	cueMessageDelta              // the usage belongs to the message of the last cueMessageStart; the line has no id
)

// A tracker follows each session, and updates the events whose meaning depends on earlier
// events.
type tracker struct {
	sessions   map[string]*session // the sessions of the current input that have an open run
	last       *session            // the previous event's session, which nearly always saves a lookup
	totals     map[uint64][]total  // each session's latest running totals, by the hash of its id
	unreported map[uint64][]total  // what each session's runs spent after their last result, by the hash of its id
	seed       maphash.Seed
}

type session struct {
	id string
	turns
	openMessage
	spending
	refusedPrompt bool
	shellMoved    bool // a command has changed the folder that relative paths start from
}

// NewTracker returns a tracker of turns, background tasks and running totals.
func (Dialect) NewTracker() dialect.Tracker {
	return &tracker{sessions: map[string]*session{}, totals: map[uint64][]total{}, unreported: map[uint64][]total{}, seed: maphash.MakeSeed()}
}

func (t *tracker) Track(ev *wire.Event) {
	switch {
	case ev.Kind == wire.EndOfInput:
		for id := range t.sessions {
			t.forget(id)
		}
	case ev.Kind == wire.Aborted, ev.Kind == wire.RecordEnded:
		t.forget(string(ev.SessionID))
	case ev.Agent != nil && !ev.Kind.IsOwn():
		s := t.sessionOf(ev)
		s.track(ev)
		t.trackRun(s, ev)
	}
}

func (t *tracker) trackRun(s *session, ev *wire.Event) {
	switch ev.Kind {
	case wire.Init:
		if s.turnStarted(ev); ev.Kind == wire.Init {
			t.keepUnreported(s)
		}
	case wire.Spent:
		t.countOnce(s, ev)
	case wire.CallStarted:
		s.callStarted(ev)
		s.markUnsurePath(ev.Call)
	case wire.CallEnded:
		s.callEnded(ev)
	case wire.CallSettled:
		if ev.Call.Status != wire.Denied {
			s.taskChanged(ev.Call)
		}
	case wire.Result:
		key := maphash.Bytes(t.seed, ev.SessionID)
		isFromTotals := ev.Ending.Shares == nil
		t.totals[key] = t.setShares(ev.Ending, t.totals[key], s.results > 0)
		if isFromTotals {
			t.leaveOut(t.unreported[key], ev.Ending)
		}
		delete(t.unreported, key)
		s.sinceResult = s.sinceResult[:0]
		ev.Ending.Failed = ev.Ending.Failed || s.refusedPrompt && ev.Cue == cueNoTurn
		s.turnEnded(ev)
	case wire.Other:
		s.refusedPrompt = s.refusedPrompt || ev.Cue == cueRefusedPrompt
		s.otherEvent(ev)
	}
	if ev.Kind == wire.Result || ev.Kind == wire.Settled {
		t.forget(s.id)
	}
}

func (t *tracker) sessionOf(ev *wire.Event) *session {
	if t.last == nil || t.last.id != string(ev.SessionID) {
		t.last = t.sessions[string(ev.SessionID)]
	}
	if t.last == nil {
		t.last = &session{id: string(ev.SessionID)}
		t.sessions[t.last.id] = t.last
	}
	return t.last
}

func (t *tracker) forget(id string) {
	if s := t.sessions[id]; s != nil {
		t.keepUnreported(s)
	}
	delete(t.sessions, id)
	t.last = nil
}

// markUnsurePath sets PathIsUnsure on a call that has a relative path and comes after a cd or
// pushd. Such a path is relative to the shell's folder, which is then unknown. It also notes
// whether this call changes the shell's folder.
func (s *session) markUnsurePath(c *wire.Call) {
	c.PathIsUnsure = s.shellMoved && len(c.Path) > 0 && !runpath.IsAbsolute(string(c.Path))
	if s.shellMoved || !bytes.Contains(c.Command, []byte("cd")) && !bytes.Contains(c.Command, []byte("pushd")) {
		return
	}
	for word := range bytes.FieldsFuncSeq(c.Command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|(){}", r) }) {
		s.shellMoved = s.shellMoved || string(word) == "cd" || string(word) == "pushd"
	}
}

// openMessage tracks which consecutive blocks of text belong to the same message.
type openMessage struct {
	messageID []byte // the last block's message id; empty once something has ended that message
	truncated bool   // the message hit the output limit, so the next text continues it
}

func (m *openMessage) track(ev *wire.Event) {
	switch ev.Kind {
	case wire.Block:
		ev.Continues = m.truncated || len(m.messageID) > 0 && bytes.Equal(ev.MessageID, m.messageID)
		m.messageID, m.truncated = append(m.messageID[:0], ev.MessageID...), false
	case wire.Delta:
		ev.Continues = m.truncated || len(m.messageID) > 0
	case wire.Withdrawn, wire.Thinking, wire.Thought, wire.Notice: // every request begins with a Withdrawn
		ev.Continues, m.messageID = m.truncated, m.messageID[:0]
	case wire.Other:
		m.truncated = m.truncated || ev.Cue == cueOutputLimit
	case wire.CallStarted:
		m.truncated = m.truncated && ev.Call.ParentID != nil
	}
}
