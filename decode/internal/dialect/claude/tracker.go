package claude

import (
	"bytes"
	"hash/maphash"
	"strings"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/runpath"
)

// The cues, by which Parse tells the tracker what a line means only beside others.
const (
	cueAsksBackground = iota + 1 // a call's arguments ask for that
	cueNoDetail                  // a call's result would not show whether it went there
	cueWakeup                    // the process will sleep, and then take another turn
	cueRequest                   // the model is being asked
	cueOutputLimit               // the message was cut off, and goes on in mid-word
	cueRefusedPrompt             // a hook has refused the prompt
	cueNoTurn                    // the result is of a turn in which the model never ran
	cueStray                     // likewise, and its origin is a task
)

// A tracker follows each session, and changes the events whose meaning depends on earlier ones.
type tracker struct {
	sessions map[string]*session // of the current input, while they have a run
	last     *session            // saves the lookup for nearly every event
	totals   map[uint64][]total  // each session's last, by the hash of its id
	seed     maphash.Seed
}

type session struct {
	id string
	turns
	speech
	refusedPrompt bool
	shellMoved    bool // a command has changed the folder that relative paths start from
}

// NewTracker returns a tracker of turns, background tasks and running totals.
func (Dialect) NewTracker() dialect.Tracker {
	return &tracker{sessions: map[string]*session{}, totals: map[uint64][]total{}, seed: maphash.MakeSeed()}
}

func (t *tracker) Track(ev *wire.Event) {
	switch {
	case ev.Kind == wire.EndOfInput:
		clear(t.sessions)
		t.last = nil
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
		s.init(ev)
	case wire.CallStarted:
		s.callStarted(ev)
		s.placeCall(ev.Call)
	case wire.CallEnded:
		s.callEnded(ev)
	case wire.CallSettled:
		if ev.Call.Status != wire.Denied {
			s.taskChanged(ev.Call)
		}
	case wire.Result:
		key := maphash.Bytes(t.seed, ev.SessionID)
		t.totals[key] = t.account(ev.Ending, t.totals[key], s.results > 0)
		ev.Ending.Failed = ev.Ending.Failed || s.refusedPrompt && ev.Cue == cueNoTurn
		s.result(ev)
	case wire.Other:
		s.refusedPrompt = s.refusedPrompt || ev.Cue == cueRefusedPrompt
		s.other(ev)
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
	delete(t.sessions, id)
	t.last = nil
}

// placeCall marks a relative path that comes after a cd, since it follows the shell.
func (s *session) placeCall(c *wire.Call) {
	c.PathIsUnsure = s.shellMoved && len(c.Path) > 0 && !runpath.IsAbsolute(string(c.Path))
	if s.shellMoved || !bytes.Contains(c.Command, []byte("cd")) && !bytes.Contains(c.Command, []byte("pushd")) {
		return
	}
	for word := range bytes.FieldsFuncSeq(c.Command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|(){}", r) }) {
		s.shellMoved = s.shellMoved || string(word) == "cd" || string(word) == "pushd"
	}
}

// speech knows which blocks of text are one message.
type speech struct {
	messageID []byte // of the last block, if nothing has come between
	cutOff    bool   // the output limit has ended it
}

func (s *speech) track(ev *wire.Event) {
	switch ev.Kind {
	case wire.Block:
		ev.Continues = s.cutOff || len(s.messageID) > 0 && bytes.Equal(ev.MessageID, s.messageID)
		s.messageID, s.cutOff = append(s.messageID[:0], ev.MessageID...), false
	case wire.Delta:
		ev.Continues = s.cutOff || len(s.messageID) > 0
	case wire.Withdrawn, wire.Thinking, wire.Thought, wire.Notice: // the first comes with each request
		ev.Continues, s.messageID = s.cutOff, s.messageID[:0]
	case wire.Other:
		s.cutOff = s.cutOff || ev.Cue == cueOutputLimit
	case wire.CallStarted:
		s.cutOff = s.cutOff && ev.Call.ParentID != nil
	}
}
