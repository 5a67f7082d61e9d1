package dedup

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/display"
)

// RunStatus says how a run ended.
type RunStatus string

// The ways in which a run ends.
const (
	RunSuccess    RunStatus = "success"
	RunError      RunStatus = "error"
	RunUnfinished RunStatus = "unfinished" // its input ended, or its session began again, before a result
)

// A Run is one invocation of the agent. It is safe to keep, and is filled in as its events arrive.
// An unknown string is empty, and an unknown time is zero.
type Run struct {
	ID     string // SOURCE:LINE
	Input  *wire.Input
	Line   int // the line on which it began
	Number int // its place among the runs of all inputs, from 1

	Agent                         *wire.Agent // never nil, but it may have no Name
	SessionID, Model, Cwd, Prompt string
	// Dir is the folder that the run's paths are relative to. It is Cwd, or Input.Dir for an agent
	// that names no folder. It changes if a call moves the run to another folder.
	Dir               string
	HasInit           bool   // the stream includes the run's start
	StartID           string // the id of the run's first event, if the agent gives each event its own
	StartedAt, LastAt time.Time
	Events, Bytes     int // the run's size in the stream, not counting deltas

	Calls, FailedCalls, DeniedCalls int
	UnlistedCalls                   int      // subagents' calls that the stream does not list; there may be more
	NamelessCalls                   int      // calls whose tool is unknown
	Commands                        int      // calls that ran a command, and so may have changed any file
	Background                      []string // the commands and subagents that were still running when the run ended

	// These are set when the run ends, unless the decoder has wire.OmitDetails.
	Changes  []FileChange              // the net change of each file: as seen on disk, or else as the stream reports it
	ToolTime wire.Maybe[time.Duration] // the time during which at least one call was open
	Unsure   []string                  // the paths of unfinished edits, which may or may not have been made

	Status       RunStatus         // empty while the run is open
	Error        string            // the text of a failed result, or why there is no result
	ErrorFromLog bool              // Error comes from a line that cstream logged, not from the end of the input
	Record       *wire.ProcessInfo // nil unless cstream started the agent
	LastProse    string            // the last non-JSON lines, if no event of the run followed them
	DamagedLines int               // lines that were skipped while the run was open
	RequestID    string
	Turns        int                       // the number of results; a background task causes an extra turn
	Duration     wire.Maybe[time.Duration] // the sum over the turns
	ModelTime    wire.Maybe[time.Duration] // the time spent in requests to the model, if the agent reports it
	Usage        Usage                     // its tokens and its cost
}

// Wall returns the time from the start of the run's process to its end, if cstream recorded both. If
// one process made several runs, Wall returns only this run's part of that time.
func (r *Run) Wall() wire.Maybe[time.Duration] {
	if r.Record == nil {
		return wire.Maybe[time.Duration]{}
	}
	return between(r.Record.StartedAt, r.Record.EndedAt)
}

// Elapsed returns how long the run took. It returns Wall if that is known, and otherwise normally
// Duration. It falls back to the time between the run's first and last events in three cases: the run
// has no Duration, the run is unfinished, or Duration leaves out the waits between several turns.
func (r *Run) Elapsed() wire.Maybe[time.Duration] {
	if wall := r.Wall(); wall.Known {
		return wall
	}
	span := r.LastAt.Sub(r.StartedAt)
	if r.Duration.Known && r.Status != RunUnfinished && (r.Turns < 2 || span < r.Duration.Value) {
		return r.Duration
	}
	return wire.Maybe[time.Duration]{Value: span, Known: span > 0}.Or(r.Duration)
}

// countEvent updates the run's size and times for one of its events.
func (r *Run) countEvent(ev *wire.Event) {
	if ev.Kind != wire.Thinking && ev.Kind != wire.Spent && !ev.Partial && !ev.Kind.IsOwn() {
		r.Events++
		r.LastProse = ""
		r.Bytes += len(ev.Raw)
	}
	if ev.Time.IsZero() {
		return
	}
	if r.StartedAt.IsZero() {
		r.StartedAt = ev.Time
	}
	r.LastAt = ev.Time
}

// addTurn adds what one of the run's results says.
func (r *Run) addTurn(e *wire.Ending) {
	r.Turns++
	r.RequestID, r.ModelTime = string(e.RequestID), e.ModelTime.Or(r.ModelTime)
	r.Duration = wire.Maybe[time.Duration]{Value: r.Duration.Value + e.Duration.Value, Known: r.Duration.Known || e.Duration.Known}
	u := &r.Usage
	u.Block, u.Reported = bytes.Clone(e.Usage), e.Reported
	u.Malformed, u.Incomplete = u.Malformed || e.Malformed, u.Incomplete || e.Malformed || e.Incomplete
	u.SpentNothing = e.Shares != nil && len(e.Shares) == 0 && (u.SpentNothing || r.Turns == 1)
	if e.SpentIsAll {
		for _, m := range u.Pending {
			u.Models = addModel(u.Models, m)
		}
		u.Reported, u.SpentNothing = *cmp.Or(u.Tokens(), new(wire.Tokens)), u.Models == nil
	}
	if e.SpentIsAll || len(e.Shares) > 0 || e.Shares != nil && !e.Failed {
		u.Pending = nil
	}
	for _, share := range e.Shares {
		if !r.StartedAt.IsZero() && r.StartedAt.Before(e.GrossUntil) && share.Input >= share.Cached() {
			share.Input -= share.Cached()
		}
		u.Models = addShare(u.Models, share, r.Model)
	}
}

// noteNonJSONLine adds a line to the newest run's LastProse, since the line may say why the run
// died.
func (s *stream) noteNonJSONLine(line []byte) {
	const most = 2000 // bytes
	if r := s.find(nil); r != nil {
		prose := strings.TrimSpace(r.LastProse + "\n" + display.Short(string(line), most))
		for len(prose) > most+len("…") {
			_, prose, _ = strings.Cut(prose, "\n")
		}
		r.LastProse = prose
	}
}

// noteDamage adds a skipped line to the DamagedLines of the newest open run, since the line most
// likely belonged to that run.
func (s *stream) noteDamage(err error) {
	if r := s.find(nil); r != nil && errors.As(err, new(*decode.LineError)) && !errors.Is(err, decode.ErrNotUTF8) {
		r.DamagedLines++
	}
}
